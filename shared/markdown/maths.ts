/// <reference types="remark-parse" />
/// <reference types="remark-rehype" />
import type { Element } from 'hast';
import type { Processor } from 'unified';
import { CLOSERS, type Opener } from './delimiters';
import { mathsSyntax } from './maths-syntax';

/**
 * A remark plugin for `$…$`, `$$…$$`, `\(…\)` and `\[…\]`. In HTML a formula becomes a `code` element that
 * holds its TeX, and `formulaIn` recognises it.
 */
export function remarkMaths(this: Processor): void {
  const data = this.data();
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), mathsSyntax];
  data.fromMarkdownExtensions = [
    ...(data.fromMarkdownExtensions ?? []),
    {
      exit: {
        inlineMaths(token) {
          this.enter({ type: 'text', ...formula(this.sliceSerialize(token)) }, token);
          this.exit(token);
          // Text that follows would otherwise be added to the formula's node.
          this.enter({ type: 'text', value: '' }, token);
          this.exit(token);
        },
        displayMaths(token) {
          const children = [{ type: 'text' as const, ...formula(this.sliceSerialize(token).trim()) }];
          this.enter({ type: 'paragraph', children }, token);
          this.exit(token);
        },
      },
    },
  ];
}

/** One that is never closed stays as it was written. */
function formula(source: string): { value: string; data?: object } {
  const opener = (source.slice(0, 2) in CLOSERS ? source.slice(0, 2) : '$') as Opener;
  const rest = source.slice(opener.length);
  if (!rest.endsWith(CLOSERS[opener])) return { value: source };
  const className = ['language-math', opener === '$$' || opener === '\\[' ? 'math-display' : 'math-inline'];
  return { value: rest.slice(0, -opener.length).trim(), data: { hName: 'code', hProperties: { className } } };
}

export interface Formula {
  tex: string;
  isDisplay: boolean;
}

export function formulaIn({ tagName, properties, children: [text] }: Element): Formula | undefined {
  const classes = String(properties.className).split(',');
  if (tagName !== 'code' || !classes.includes('language-math')) return undefined;
  return { tex: text?.type === 'text' ? text.value : '', isDisplay: !classes.includes('math-inline') };
}
