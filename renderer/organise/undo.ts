import { notify } from '../ui/Toasts';

const REMEMBERED = 20;
const undoable: (() => Promise<void>)[] = [];

/** Says what was done. Its Undo button, or Ctrl+Z in the list even after that has gone, takes it back once. */
export function offerUndo(done: string, undo: () => Promise<unknown>): void {
  async function takeBack(): Promise<void> {
    if (!undoable.includes(takeBack)) return;
    undoable.splice(undoable.indexOf(takeBack), 1);
    dismiss();
    await undo();
  }
  const dismiss = notify(done, { undo: takeBack });
  if (undoable.push(takeBack) > REMEMBERED) undoable.shift();
}

export const undoLatest = async (): Promise<void> => undoable.at(-1)?.();
