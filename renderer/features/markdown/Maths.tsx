import { memo, type ReactElement, useLayoutEffect, useState } from 'react';
import type { Formula } from '#shared/markdown/maths';
import { onFirstUse, useLoaded } from '../../ui/on-first-use';

const LONGEST = 6000;
const katex = onFirstUse(() => import('./typeset'));

/** Typesetting this many characters of TeX, and laying them out, takes about a frame. */
const TEX_A_FRAME = 200;

/** Each formula's go-ahead, with its length. */
const waiting = new Map<() => void, number>();
let spent = 0;

function admit(): void {
  for (const [goAhead, length] of waiting) {
    if (spent >= TEX_A_FRAME) return;
    if (spent === 0)
      requestAnimationFrame(() => {
        spent = 0;
        admit();
      });
    spent += length + 1;
    waiting.delete(goAhead);
    goAhead();
  }
}

/** A few formulas are typeset before the next paint, and many over some frames, so that typing goes on. */
function useTurn(length: number, isReady: boolean): boolean {
  const [hasTurn, setTurn] = useState(false);
  useLayoutEffect(() => {
    if (hasTurn || !isReady) return;
    const goAhead = (): void => setTurn(true);
    waiting.set(goAhead, length);
    admit();
    return () => void waiting.delete(goAhead);
  }, [hasTurn, isReady, length]);
  return hasTurn;
}

export const Maths = memo(function Maths(formula: Formula): ReactElement {
  const typesetter = useLoaded(katex);
  const hasTurn = useTurn(formula.tex.length, typesetter !== undefined);
  const html = hasTurn && formula.tex.length <= LONGEST && typesetter?.typeset(formula);
  const className = formula.isDisplay ? 'displayed-maths' : undefined;
  if (!html) return <code className={className}>{formula.tex}</code>;
  // biome-ignore lint/security/noDangerouslySetInnerHtml: it is KaTeX's own markup.
  return <span dir="ltr" className={className} dangerouslySetInnerHTML={{ __html: html }} />;
});
