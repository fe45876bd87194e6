import { join } from 'node:path';
import type { Page } from '@playwright/test';
import type { User } from '../support/user';

/** From the next launch on, `probe.cjs` runs inside the app. */
export function useProbe(user: User) {
  user.electronArgs.push('--require', join(import.meta.dirname, 'probe.cjs'));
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
