import { escapeRegExp } from 'es-toolkit';

let longestMatch: Range | undefined;

/** Marks words in an element without touching its DOM, until the returned function is called. */
export function highlightWords(element: Element, words: string[]): (() => void) | undefined {
  const longestFirst = words.filter(Boolean).toSorted((a, b) => b.length - a.length);
  if (longestFirst.length === 0) return undefined;
  const pattern = new RegExp(longestFirst.map(escapeRegExp).join('|'), 'gi');
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const match of node.textContent?.matchAll(pattern) ?? []) {
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      ranges.push(range);
    }
  }
  const highlight = new Highlight();
  for (const range of ranges) highlight.add(range);
  CSS.highlights.set('found', highlight);
  [longestMatch] = ranges.toSorted((a, b) => b.toString().length - a.toString().length);
  return () => {
    CSS.highlights.delete('found');
    longestMatch = undefined;
  };
}

/** The scroll offset that centres the best highlighted match, or 0 when none is drawn. */
export function offsetOfMatch(scroller: HTMLElement | null): number {
  if (!scroller || !longestMatch) return 0;
  const below = longestMatch.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  return scroller.scrollTop + below - scroller.clientHeight / 2;
}
