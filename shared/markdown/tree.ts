import type { Element, ElementContent, Root } from 'hast';
import type { FootnoteDefinition, FootnoteReference, Html, Text } from 'mdast';
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import remarkRehype, { type Options } from 'remark-rehype';
import { unified } from 'unified';
import { remarkMaths } from './maths';

const LINKS = /^(https?|mailto):/i;
const PICTURES = /^(https?:|data:image\/)/i;

const text = (value: string): ElementContent => ({ type: 'text', value });
const element = (tagName: string, children: ElementContent[] = []): Element => ({
  type: 'element',
  tagName,
  properties: {},
  children,
});

const handlers: Options['handlers'] = {
  // A table's cell has no other way to break a line.
  html: (_state, { value }: Html, parent) =>
    parent?.type === 'tableCell' && /^<br ?\/?>$/i.test(value) ? element('br') : text(value),
  // Models mean their line breaks.
  text: (state, node: Text) =>
    node.data
      ? state.applyData(node, text(node.value))
      : node.value.split(/\r?\n/).flatMap((line, n) => (n > 0 ? [element('br'), text(line)] : text(line))),
  // Footnotes stay where they were written: ids for links between them would clash across messages.
  footnoteReference: (_state, { label = '' }: FootnoteReference) => element('sup', [text(label ?? '')]),
  footnoteDefinition(state, node: FootnoteDefinition) {
    const [first, ...rest] = state.all(node);
    if (first?.type !== 'element') return undefined;
    first.children.unshift(element('sup', [text(node.label ?? '')]), text(' '));
    return [first, ...rest];
  },
};

const processor = unified()
  .data('micromarkExtensions', [{ disable: { null: ['htmlFlow'] } }])
  .use(remarkParse)
  .use(remarkGfm, { singleTilde: false })
  .use(remarkCjkFriendly)
  .use(remarkMaths)
  .use(remarkRehype, { handlers });

function dropUnsafeAddresses({ children }: Root | Element): void {
  for (const child of children) {
    if (child.type !== 'element') continue;
    if (!LINKS.test(String(child.properties.href))) delete child.properties.href;
    if (!PICTURES.test(String(child.properties.src))) delete child.properties.src;
    dropUnsafeAddresses(child);
  }
}

/**
 * Markdown as models write it, as an HTML tree. Raw HTML stays text, and only web and mail addresses are
 * kept. Whoever draws it decides what becomes of an `img`, which may name a remote server.
 */
export function markdownTree(markdown: string): Root {
  const tree = processor.runSync(processor.parse(markdown));
  dropUnsafeAddresses(tree);
  return tree;
}
