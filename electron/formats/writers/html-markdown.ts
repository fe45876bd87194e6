import type { Element, ElementContent } from 'hast';
import { h } from 'hastscript';
import katex from 'katex';
import { common, createLowlight } from 'lowlight';
import { type Formula, formulaIn } from '#shared/markdown/maths';
import { markdownTree } from '#shared/markdown/tree';

/** Parsing slows more than in step with length on some texts, such as pasted logs, so those stay as typed. */
export const LONGEST_PARSED = 100_000;

const lowlight = createLowlight(common);

/** A reply as the window shows it, using nothing from outside the page. */
export function markdownNodes(markdown: string): ElementContent[] {
  if (markdown.length > LONGEST_PARSED) return [h('div.typed', markdown)];
  return (markdownTree(markdown).children as ElementContent[]).map(standalone);
}

function standalone(node: ElementContent): ElementContent {
  if (node.type !== 'element') return node;
  const formula = formulaIn(node);
  if (formula) return mathsOf(formula);
  if (node.tagName === 'img') return pictureOf(node);
  if (node.tagName === 'code') return highlighted(node);
  if (node.tagName === 'a') node.properties.rel = ['noreferrer'];
  return { ...node, children: node.children.map(standalone) };
}

/** MathML needs no fonts or style sheet. KaTeX escapes the text, and by default allows no links or pictures. */
function mathsOf({ tex, isDisplay }: Formula): ElementContent {
  const options = { displayMode: isDisplay, output: 'mathml', throwOnError: false, strict: false } as const;
  return { type: 'raw', value: katex.renderToString(tex, options) };
}

/** Fetching a picture would tell its server that the page was opened, so a remote one becomes a link. */
function pictureOf(image: Element): Element {
  const { src, alt } = image.properties as { src?: string; alt?: string };
  return src?.startsWith('data:') ? image : h('a', { href: src, rel: 'noreferrer' }, alt || 'Image');
}

function highlighted(code: Element): Element {
  const language = /^language-(.+)/.exec(String(code.properties.className))?.[1];
  const [text] = code.children;
  if (!language || !lowlight.registered(language) || text?.type !== 'text') return code;
  return h('code', lowlight.highlight(language, text.value).children);
}
