import { Download } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { bridge } from '../api';
import { runImport } from './run-import';

export function DropZone(): ReactElement | null {
  const [isOver, setOver] = useState(false);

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
    onFileDrag('dragover', () => setOver(true));
    onFileDrag('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    onFileDrag('drop', ({ dataTransfer }) => {
      setOver(false);
      void runImport([...(dataTransfer?.files ?? [])].map(bridge.pathOf).filter(Boolean));
    });
    return () => listening.abort();
  }, []);

  if (!isOver) return null;
  return (
    <div className="pointer-events-none fixed inset-3 z-10 flex flex-col items-center justify-center gap-2 rounded-2xl border-2 border-dashed border-accent bg-accent-wash/95 text-accent">
      <Download size={28} />
      <p className="text-lg font-semibold">Drop to import</p>
      <p>Exports, transcripts, folders and zips</p>
    </div>
  );
}
