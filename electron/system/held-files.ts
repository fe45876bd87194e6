// Windows refuses to replace, move or remove a file while a reader, an indexer or a virus scanner has it open.
// These are Node's functions of the same names, but they wait for it to be let go.

import * as now from 'node:fs';
import * as later from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '#shared/base/errors';

const HELD = ['EPERM', 'EACCES', 'EBUSY', 'ENOTEMPTY'];
/** Five seconds in all. */
const PAUSES_MS = [1, 3, 10, 30, 60, ...Array<number>(49).fill(100)];

/** Elsewhere these errors mean what they say, and waiting would not help. */
export const isHeld = (error: unknown): boolean =>
  process.platform === 'win32' && HELD.includes(errorCode(error) ?? '');

/** For a step that has to look at the file again before each try. */
export async function whenFree(step: () => void | Promise<void>): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      return await step();
    } catch (error) {
      if (!isHeld(error)) throw error;
    }
    await sleep(pause);
  }
  return step();
}

function whenFreeSync(step: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      step();
      return;
    } catch (error) {
      if (!isHeld(error)) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
  }
  step();
}

export const rename = (from: string, to: string): Promise<void> => whenFree(() => later.rename(from, to));
export const rm = (path: string, options?: now.RmOptions): Promise<void> =>
  whenFree(() => later.rm(path, options));
export const renameSync = (from: string, to: string): void => whenFreeSync(() => now.renameSync(from, to));
export const rmSync = (path: string, options?: now.RmOptions): void =>
  whenFreeSync(() => now.rmSync(path, options));
