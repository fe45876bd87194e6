import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import type { User } from '../support/user';

/** From the next launch on, `probe.cjs` runs inside the app. */
export function useProbe(user: User) {
  user.electronArgs.push('--require', join(import.meta.dirname, 'probe.cjs'));
}

/** The user's files that match, compressed or not, relative to their folder. */
export function tracesOf({ folder, env }: User, pattern: string) {
  const args = ['--no-warnings', join(import.meta.dirname, '../support/traces.cjs'), folder, pattern];
  const options = { env: { ...env, ELECTRON_RUN_AS_NODE: '1' }, encoding: 'utf8' } as const;
  return execFileSync(createRequire(import.meta.url)('electron'), args, options)
    .split('\n')
    .filter(Boolean);
}

/** Asks the main process as the page does. The answer has either a `value` or an `error`. */
export function answerTo(page: Page, name: string, input?: unknown) {
  return page.evaluate(([name, input]) => window.backscroll.call(name, input), [name, input]);
}

export async function call(page: Page, name: string, input?: unknown) {
  const { value, error } = await answerTo(page, name, input);
  if (error) throw new Error(`${name}: ${error}`);
  return value;
}
