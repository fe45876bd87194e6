import { type ReactElement, type ReactNode, useMemo } from 'react';
import { heightOf, piecesOf } from './pieces';
import { WhenNear } from './WhenNear';

interface LongTextProps {
  text: string;
  /** Where the text starts in the message, if that is known. */
  from?: number;
  isGrowing?: boolean;
  draw?(piece: string): ReactNode;
}

/** Code or plain text of any length. */
export function LongText({ text, from, isGrowing = false, draw }: LongTextProps): ReactElement[] {
  const pieces = useMemo(() => piecesOf(text), [text]);
  return pieces.map((piece, position) => {
    const start = from === undefined ? undefined : from + piece.from;
    return (
      <WhenNear
        key={piece.from}
        from={start}
        height={() => heightOf(piece.text)}
        isEager={position === 0 || (isGrowing && position === pieces.length - 1)}
      >
        {() => <div data-from={start}>{draw ? draw(piece.text) : piece.text}</div>}
      </WhenNear>
    );
  });
}
