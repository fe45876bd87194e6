import { clsx } from 'clsx';
import { Download, type LucideIcon, Paperclip } from 'lucide-react';
import { type CSSProperties, type ReactElement, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { isQuickAsk } from '../../state/layout';
import { attachCorner, type DropTarget, GAP, placeOf, takeDrop } from './take-drop';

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
          hint="Images, PDF, Word, text and code go with your next prompt"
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
