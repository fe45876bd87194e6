import { delay } from 'es-toolkit';
import { notify, notifyFailure } from '../ui/Toasts';
import { useUnderWay } from './under-way';

const REMEMBERED = 20;
const SLOW_MS = 700;
const POLL_MS = 50;
const undoable: (() => Promise<void>)[] = [];

/** Says what was done. Its Undo button, or Ctrl+Z in the list even after that has gone, takes it back once. */
export function offerUndo(done: string, undo: () => Promise<unknown>): void {
  async function takeBack(): Promise<void> {
    if (!undoable.includes(takeBack)) return;
    undoable.splice(undoable.indexOf(takeBack), 1);
    dismiss();
    await undo().catch(notifyFailure);
  }
  const dismiss = notify(done, { undo: takeBack });
  if (undoable.push(takeBack) > REMEMBERED) undoable.shift();
}

/** A change that is under way looks done, so it is the one that is meant, once it can be undone. */
export async function undoLatest(): Promise<void> {
  const isUnderWay = (): boolean => useUnderWay.getState().length > 0;
  const earlier = isUnderWay() ? [...undoable] : [];
  while (isUnderWay()) await delay(POLL_MS);
  const latest = undoable.at(-1);
  if (latest && !earlier.includes(latest)) await latest();
}

/** Thousands of chats take seconds, in which it must not seem that nothing is happening. */
export function ifSlowSay<Result>(doing: string, work: Promise<Result>): Promise<Result> {
  let dismiss: (() => void) | undefined;
  const timer = setTimeout(() => {
    dismiss = notify(doing, { stays: true });
  }, SLOW_MS);
  return work.finally(() => {
    clearTimeout(timer);
    dismiss?.();
  });
}
