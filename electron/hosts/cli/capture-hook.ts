// What Claude Code's hook runs. The agent waits for `notify`, which only starts `settle` and leaves.

import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { asRecord, asText } from '#shared/base/json';
import { type Stamp, stampOf } from '../../system/files';
import { expandTilde, findHome } from '../../system/home';
import { ownCommand } from '../../system/install';

/** The reply is often written to the transcript only after the hook has run. */
const LOOK_AGAIN_MS = [0, 250, 250, 500, 500, 500, 1000, 1000, 2000, 2000, 4000];

/** Prints nothing and never fails, whatever it is given. */
export async function notifyCommand(): Promise<void> {
  const given = asText(asRecord(await json(process.stdin).catch(() => undefined)).transcript_path);
  if (!given?.endsWith('.jsonl') || given.includes('\0')) return;
  const path = resolve(expandTilde(given));
  const [program, ...args] = ownCommand();
  spawn(program, [...args, 'capture', 'settle', path], { detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => {})
    .unref();
}

export async function settleCommand(path: string): Promise<void> {
  const { readCaptureSettings } = await import('../../features/capture/settings');
  if (!readCaptureSettings(findHome()).tools['claude-code']) return;
  const { capturePass } = await import('../../features/capture/pass');
  const library = await (await import('./open-library')).openLibrary();
  let seen: Stamp | null = null;
  for (const delay of LOOK_AGAIN_MS) {
    await sleep(delay);
    const stamp = stampOf(path);
    if (stamp && stamp !== seen) await capturePass(library, [{ tool: 'claude-code', path }]);
    seen = stamp;
  }
}
