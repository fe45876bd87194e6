import { range } from 'es-toolkit';
import type { Element, ElementContent, Root } from 'hast';
import { type ComponentType, createContext } from 'react';

/** The numbers that a text may cite, and what draws one. */
export const Citable = createContext<
  { numbers: number[]; Citation: ComponentType<{ number: number }> } | undefined
>(undefined);

/** As models write them: [1], [1, 3], [2-4], [^1] and 【1】. */
const BRACKETS = /[[【]\^?(\d{1,3}(?: ?[,;–-] ?\d{1,3})*)[\]】]/g;

export function numbersIn(text: string): number[] {
  return [...text.matchAll(BRACKETS)].flatMap(([, list = '']) =>
    list.split(/[,;]/).flatMap((part) => {
      const [first = 0, last = first] = part.split(/[–-]/).map(Number);
      return range(first, last + 1);
    }),
  );
}

/** Puts a `cite` element in the place of each citable number. Any other, and code, stays as it was written. */
export function markCitations(parent: Root | Element, citable: number[]): void {
  const text = (value: string): ElementContent => ({ type: 'text', value });
  parent.children = (parent.children as ElementContent[]).flatMap((child) => {
    if (child.type === 'element' && !['a', 'code'].includes(child.tagName)) markCitations(child, citable);
    if (child.type !== 'text') return child;
    const parts: ElementContent[] = [];
    let done = 0;
    for (const { 0: written, index } of child.value.matchAll(BRACKETS)) {
      const numbers = numbersIn(written);
      // A range that runs past the passages, as [0-255], is something else.
      const isMeant = /[–-]/.test(written) ? numbers.every((each) => citable.includes(each)) : true;
      if (!isMeant || !numbers.some((each) => citable.includes(each))) continue;
      parts.push(text(child.value.slice(done, index)));
      for (const number of numbers)
        parts.push(
          citable.includes(number)
            ? { type: 'element', tagName: 'cite', properties: { value: `${number}` }, children: [] }
            : text(`[${number}]`),
        );
      done = index + written.length;
    }
    return [...parts, text(child.value.slice(done))];
  });
}
