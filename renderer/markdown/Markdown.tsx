import type { Element } from 'hast';
import { Lexer } from 'marked';
import { memo, type ReactElement } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CodeBlock } from './CodeBlock';

const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  a: ({ href, children }) => (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ),
  // Fetching a picture would tell its server that this chat was opened.
  img: ({ src, alt }) => (
    <a href={src} title={src} target="_blank" rel="noreferrer">
      {alt || 'Image'}
    </a>
  ),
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

const Block = memo(function Block({ text }: { text: string }): ReactElement {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});

/** While streaming, the text is cut into blocks so that only the unfinished one is drawn again. */
export function Markdown({ text, isStreaming }: { text: string; isStreaming?: boolean }): ReactElement {
  const blocks = isStreaming ? new Lexer().blockTokens(text).map(({ raw }) => raw) : [text];
  return (
    <div dir="auto" className="markdown">
      {blocks.map((block, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: blocks are only ever added at the end.
        <Block key={position} text={block} />
      ))}
    </div>
  );
}
