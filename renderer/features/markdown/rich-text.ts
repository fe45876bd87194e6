import type { Element, ElementContent, Root } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { formulaIn } from '#shared/markdown/maths';
import { markdownTree } from '#shared/markdown/tree';
import { typeset } from './typeset';

const MONOSPACE = "font-family: Consolas, Menlo, 'Courier New', monospace";
const CELL = 'border: 1px solid #999; padding: 4px 8px';

/** Word processors ignore style sheets. No text colour is set, so that the document's own applies. */
const STYLES: Record<string, string> = {
  table: 'border-collapse: collapse',
  th: CELL,
  td: CELL,
  code: MONOSPACE,
  pre: `${MONOSPACE}; white-space: pre-wrap`,
  blockquote: 'margin-left: 0; padding-left: 12px; border-left: 3px solid #999',
};

function forPasting(node: ElementContent): ElementContent {
  if (node.type !== 'element') return node;
  const { tagName, properties } = node;
  const formula = formulaIn(node);
  const mathml = formula && typeset(formula, 'mathml');
  if (mathml) return { type: 'raw', value: mathml };
  if (tagName === 'input') return { type: 'text', value: properties.checked ? '☑' : '☐' };
  // Pasting a remote picture would fetch it.
  if (tagName === 'img' && !String(properties.src).startsWith('data:')) {
    const label = { type: 'text' as const, value: String(properties.alt || 'Image') };
    return { ...node, tagName: 'a', properties: { href: properties.src }, children: [label] };
  }
  const styled: Element = { ...node, properties: { ...properties, style: STYLES[tagName] } };
  return { ...styled, children: node.children.map(forPasting) };
}

/** Markdown as HTML for the clipboard. */
export function richText(markdown: string): string {
  const children = (markdownTree(markdown).children as ElementContent[]).map(forPasting);
  // The only raw nodes are KaTeX's.
  return toHtml({ type: 'root', children } satisfies Root, { allowDangerousHtml: true });
}
