// Finds places in the stored text among what is drawn. Every drawn stretch says where it starts, in `data-from`.
import { countIn, type Match } from './matches';

export function drawnMessage(scroller: Element, id: string): HTMLElement | null {
  return scroller.querySelector(`[data-message="${CSS.escape(id)}"]`);
}

export function stretchesIn(message: Element | null, part: string): HTMLElement[] {
  return [...(message?.querySelectorAll<HTMLElement>(`[data-part="${part}"] [data-from]`) ?? [])];
}

export const startOf = (stretch: HTMLElement): number => Number(stretch.dataset.from);

export function stretchAt(message: Element | null, part: string, offset: number): HTMLElement | undefined {
  return stretchesIn(message, part).findLast((stretch) => startOf(stretch) <= offset);
}

/** A match may run through several elements, as in coloured code. */
export function rangesIn(stretch: Element, pattern: RegExp): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let text = '';
  const walker = document.createTreeWalker(stretch, NodeFilter.SHOW_ALL, (node) =>
    node instanceof Element && node.matches('[data-unsearched], .katex-mathml')
      ? NodeFilter.FILTER_REJECT
      : NodeFilter.FILTER_ACCEPT,
  );
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) nodes.push({ node, start: text.length });
    text += node instanceof Text ? node.data : node.nodeName === 'BR' ? '\n' : '';
  }
  let at = 0;
  const point = (offset: number, isEnd: boolean): [Node, number] => {
    while ((nodes[at + 1]?.start ?? Infinity) <= offset - Number(isEnd)) at++;
    const { node = stretch, start = 0 } = nodes[at] ?? {};
    return [node, Math.max(0, Math.min(offset - start, node.nodeValue?.length ?? 0))];
  };
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => {
    const range = new Range();
    range.setStart(...point(index, false));
    range.setEnd(...point(index + found.length, true));
    return range;
  });
}

/** The match itself or, when it is not drawn as text, the stretch that holds it. */
export function drawnMatch(
  scroller: Element,
  match: Match,
  pattern: RegExp,
): Range | HTMLElement | undefined {
  const stretch = stretchAt(drawnMessage(scroller, match.message), match.part, match.offset);
  if (!stretch) return undefined;
  const ranges = rangesIn(stretch, pattern);
  const earlier = countIn(match.text.slice(startOf(stretch), match.offset), pattern);
  return ranges[earlier] ?? ranges.at(-1) ?? stretch;
}
