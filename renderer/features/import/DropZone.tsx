import { clsx } from 'clsx';
import { partition } from 'es-toolkit';
import { Download, type LucideIcon, Paperclip } from 'lucide-react';
import { type CSSProperties, type ReactElement, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { MAX_FILE_BYTES } from '#shared/attachment-limits';
import { attachFiles } from '../../state/attach';
import { isQuickAsk, useLayout } from '../../state/layout';
import { kindOf } from '../../state/read-file';
import { runImport } from './run-import';

export function DropZone(): ReactElement | null {
  const [over, setOver] = useState<DropTarget>();

  useEffect(() => {
    const listening = new AbortController();
    const onFileDrag = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          handle(event);
        },
        { signal: listening.signal },
      );
    onFileDrag('dragover', (event) => setOver(placeOf(event)));
    onFileDrag('dragleave', ({ relatedTarget }) => relatedTarget ?? setOver(undefined));
    onFileDrag('drop', (event) => {
      setOver(undefined);
      void takeDrop([...(event.dataTransfer?.files ?? [])], placeOf(event));
    });
    // Neither happens during a drag, and one that is cancelled may end without a word.
    for (const type of ['pointermove', 'keydown'])
      window.addEventListener(type, () => setOver(undefined), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  if (!over) return null;
  const corner = attachCorner();
  const importArea =
    corner && over !== 'list' ? { left: corner.left, bottom: innerHeight - corner.top - GAP } : {};
  return createPortal(
    <section aria-label="Where to drop">
      <div
        className="pointer-events-none fixed inset-0 z-10 bg-canvas"
        style={{ left: over === 'list' ? 0 : corner?.left }}
      />
      {!isQuickAsk && (
        <Target
          icon={Download}
          title="Import"
          hint="Exports, transcripts, folders and zips become chats"
          area={importArea}
          isOver={over !== 'composer'}
        />
      )}
      {over !== 'list' && (
        <Target
          icon={Paperclip}
          title="Attach"
          hint="Images, documents, text and code go with your next prompt"
          area={corner}
          isOver={over === 'composer'}
        />
      )}
    </section>,
    document.body,
  );
}

interface TargetProps {
  icon: LucideIcon;
  title: string;
  hint: string;
  area?: CSSProperties;
  isOver: boolean;
}

function Target({ icon: Icon, title, hint, area, isOver }: TargetProps): ReactElement {
  return (
    <div
      style={{ margin: GAP, ...area }}
      className={clsx(
        'pointer-events-none fixed inset-0 z-10 flex flex-col items-center justify-center gap-1.5 rounded-2xl border-2 border-dashed',
        isOver ? 'border-accent bg-accent-wash text-accent' : 'border-idle bg-canvas text-muted',
      )}
    >
      <Icon size={26} />
      <p className="text-lg font-semibold">{title}</p>
      <p>{hint}</p>
    </div>
  );
}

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
  if (kind !== 'text') return kind !== undefined || /\.(doc|xls|ppt)$/i.test(file.name);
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
