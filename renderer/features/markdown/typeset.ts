import 'katex/dist/katex.min.css';
import katex from 'katex';
import type { Formula } from '#shared/markdown/maths';

/** Nothing, if the TeX is not valid. KaTeX escapes its input, and by default refuses links and images. */
export function typeset({ tex, isDisplay }: Formula, output?: 'mathml'): string | undefined {
  try {
    return katex.renderToString(tex, {
      displayMode: isDisplay,
      output: output ?? 'htmlAndMathml',
      strict: false,
      maxSize: 20,
    });
  } catch {
    return undefined;
  }
}
