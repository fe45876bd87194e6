import { partition } from 'es-toolkit';
import { MAX_FILE_BYTES } from '#shared/attachment-limits';
import { attachFiles } from '../../state/attach';
import { isQuickAsk, useLayout } from '../../state/layout';
import { kindOf } from '../../state/read-file';
import { runImport } from './run-import';

export const GAP = 12;
const LEAST_ATTACH_HEIGHT = 150;

/** `list` is the chat list, or the whole window while a dialog is open. */
export type DropTarget = 'list' | 'transcript' | 'composer';

/** The top left corner of the Attach target. There is none behind a dialog. */
export function attachCorner(): { left: number; top: number } | undefined {
  if (isQuickAsk) return { left: 0, top: 0 };
  const [main, composer] = ['main', '#composer'].map((selector) =>
    document.querySelector(selector)?.getBoundingClientRect(),
  );
  if (!main || !composer || useLayout.getState().dialog) return undefined;
  return { left: main.left, top: Math.min(composer.top - 2 * GAP, innerHeight - LEAST_ATTACH_HEIGHT) };
}

export function placeOf({ clientX, clientY }: DragEvent): DropTarget {
  const corner = attachCorner();
  if (!corner || clientX < corner.left) return 'list';
  return clientY < corner.top ? 'transcript' : 'composer';
}

/** The target decides only for text, which could be either. Other files go the one way that they can. */
async function isForAttaching(file: File, place: DropTarget): Promise<boolean> {
  if (place === 'list') return false;
  // A picture dragged out of a browser is not a file on disk.
  if (isQuickAsk || !window.backscroll.pathOf(file)) return true;
  const kind = await kindOf(file);
  if (kind !== 'text') return kind !== undefined || /\.doc$/i.test(file.name);
  const isLargeExport = file.size > MAX_FILE_BYTES.text && /\.jsonl?$/i.test(file.name);
  return place === 'composer' && !isLargeExport;
}

export async function takeDrop(files: File[], place: DropTarget): Promise<void> {
  const verdicts = await Promise.all(files.map((file) => isForAttaching(file, place)));
  const [attached, imported] = partition(files, (_, position) => verdicts[position] === true);
  await Promise.all([
    attachFiles(attached),
    runImport(imported.map(window.backscroll.pathOf).filter(Boolean)),
  ]);
}
