import type { ReactElement } from 'react';

export const ROW_HEIGHT = 32;

interface NumberedRowProps {
  number: number;
  text: string;
  /** Follows the text, in grey. */
  more?: string;
  /** At the right. */
  note: string;
  onClick(): void;
}

export function NumberedRow({ number, text, more, note, onClick }: NumberedRowProps): ReactElement {
  return (
    <button
      type="button"
      style={{ height: ROW_HEIGHT }}
      className="flex w-full items-center gap-3 rounded-lg px-3 text-left hover:bg-hover"
      onClick={onClick}
    >
      <span className="min-w-5 shrink-0 text-right text-muted tabular-nums">{number}</span>
      <span className="min-w-0 flex-1 truncate">
        <bdi>{text}</bdi>
        {more && <bdi className="ml-3 text-muted">{more}</bdi>}
      </span>
      <span className="shrink-0 text-xs text-muted">{note}</span>
    </button>
  );
}
