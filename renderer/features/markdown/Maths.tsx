import { memo, type ReactElement } from 'react';
import type { Formula } from '#shared/markdown/maths';
import { onFirstUse, useLoaded } from '../../ui/on-first-use';

const LONGEST = 6000;
const katex = onFirstUse(() => import('./typeset'));

export const Maths = memo(function Maths(formula: Formula): ReactElement {
  const typesetter = useLoaded(katex);
  const html = formula.tex.length <= LONGEST && typesetter?.typeset(formula);
  const className = formula.isDisplay ? 'displayed-maths' : undefined;
  if (!html) return <code className={className}>{formula.tex}</code>;
  // biome-ignore lint/security/noDangerouslySetInnerHtml: it is KaTeX's own markup.
  return <span dir="ltr" className={className} dangerouslySetInnerHTML={{ __html: html }} />;
});
