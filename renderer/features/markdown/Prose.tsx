import type { Element } from 'hast';
import { type Components, toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { memo, type ReactNode, use } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { formulaIn } from '#shared/markdown/maths';
import { markdownTree } from '#shared/markdown/tree';
import { CodeBlock } from './CodeBlock';
import { Citable, markCitations } from './citations';
import { Maths } from './Maths';
import { RemoteImage } from './RemoteImage';

function Cite({ node }: { node?: Element }): ReactNode {
  const Citation = use(Citable)?.Citation;
  return Citation && <Citation number={Number(node?.properties.value)} />;
}

const COMPONENTS: Partial<Components> = {
  cite: Cite,
  a: ({ href, children }) =>
    href ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  img: ({ src, alt }) => (src ? <RemoteImage url={src} alt={alt} /> : alt),
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />
  ),
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div tabIndex={0} className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
  code({ node, children }) {
    const formula = node && formulaIn(node);
    return formula ? <Maths {...formula} /> : <code>{children}</code>;
  },
  pre({ node }) {
    const code = node?.children[0] as Element;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    return (
      <CodeBlock
        code={text.replace(/\n$/, '')}
        language={/language-(\S+)/.exec(String(code.properties.className))?.[1]}
      />
    );
  },
};

/** Deeper quotes or lists than anyone writes, which would exhaust the stack. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){40}/m;

export const Prose = memo(function Prose({ text }: { text: string }): ReactNode {
  const citable = use(Citable);
  const source = <p className="whitespace-pre-wrap">{text}</p>;
  if (TOO_DEEP.test(text)) return source;
  try {
    const tree = markdownTree(text);
    if (citable) markCitations(tree, citable.numbers);
    return toJsxRuntime(tree, { Fragment, jsx, jsxs, components: COMPONENTS, passNode: true });
  } catch {
    return source;
  }
});
