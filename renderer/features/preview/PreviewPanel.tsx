import { X } from 'lucide-react';
import { type ReactElement, useEffect, useRef } from 'react';
import { useOutcome } from '../../state/use-answer';
import { IconButton } from '../../ui/Button';
import { Problem } from '../../ui/Problem';
import type { Previewed } from '../markdown/CodeBlock';

/** A drawing is centred, and shrinks to fit. */
const SVG_PAGE =
  '<!doctype html><style>body{margin:0;height:100vh;display:flex;align-items:center;justify-content:center}body>svg{max-width:100%;max-height:100%}</style>';

export default function PreviewPanel({ code, kind, onClose }: Previewed & { onClose(): void }): ReactElement {
  const { value: address, problem } = useOutcome('preview.open', {
    html: kind === 'svg' ? SVG_PAGE + code : code,
  });
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), []);
  return (
    <section
      ref={panel}
      aria-label="Preview"
      tabIndex={-1}
      className="absolute inset-0 flex flex-col bg-canvas outline-none @3xl:static @3xl:w-1/2 @3xl:border-l"
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return;
        event.stopPropagation();
        onClose();
      }}
    >
      <div className="flex items-center gap-2 border-b py-1 pr-2 pl-4">
        <h2 className="font-medium">Preview</h2>
        <p className="min-w-0 flex-1 truncate text-xs text-muted">
          It cannot reach the network or your files.
        </p>
        <IconButton icon={X} label="Close the preview" onClick={onClose} />
      </div>
      <Problem text={problem} className="p-4" />
      {/* A page that sets no colours expects to be on white. */}
      {address && <webview src={address} className="min-h-0 flex-1 bg-[white]" />}
    </section>
  );
}
