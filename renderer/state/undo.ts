import { notify, notifyFailure } from '../ui/Toasts';

const REMEMBERED = 20;
const SLOW_MS = 700;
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

export const undoLatest = async (): Promise<void> => undoable.at(-1)?.();

/** Thousands of chats take seconds, in which it must not seem that nothing is happening. */
export function ifSlowSay<Result>(doing: string, work: Promise<Result>): Promise<Result> {
  let dismiss: (() => void) | undefined;
  const timer = setTimeout(() => {
    dismiss = notify(doing);
  }, SLOW_MS);
  return work.finally(() => {
    clearTimeout(timer);
    dismiss?.();
  });
}
