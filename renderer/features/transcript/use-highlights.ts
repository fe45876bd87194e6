import { type RefObject, useEffect } from 'react';
import { drawnMatch, drawnMessage, rangesIn } from './drawn';
import type { Sought } from './matches';

function highlight(scroller: HTMLElement, { pattern, match, isLocal }: Sought): void {
  const within = isLocal && match ? drawnMessage(scroller, match.message) : scroller;
  const found = new Highlight();
  for (const stretch of within?.querySelectorAll('[data-from]:not([data-undrawn], :has([data-from]))') ??
    []) {
    const { top, bottom } = stretch.getBoundingClientRect();
    if (bottom > -innerHeight && top < 2 * innerHeight)
      for (const range of rangesIn(stretch, pattern)) found.add(range);
  }
  const current = match && !isLocal && drawnMatch(scroller, match, pattern);
  CSS.highlights.set('found', found);
  CSS.highlights.set('current', current instanceof Range ? new Highlight(current) : new Highlight());
}

/** Marks matches as they come into view, without touching the DOM. */
export function useHighlights(scroller: RefObject<HTMLElement | null>, sought: Sought | undefined): void {
  useEffect(() => {
    const element = scroller.current;
    if (!element || !sought) return;
    let frame = 0;
    const refresh = (): void => {
      frame ||= requestAnimationFrame(() => {
        frame = 0;
        highlight(element, sought);
      });
    };
    const observer = new MutationObserver(refresh);
    observer.observe(element, { childList: true, characterData: true, subtree: true });
    element.addEventListener('scroll', refresh);
    highlight(element, sought);
    return () => {
      cancelAnimationFrame(frame);
      observer.disconnect();
      element.removeEventListener('scroll', refresh);
      CSS.highlights.delete('found');
      CSS.highlights.delete('current');
    };
  }, [scroller, sought]);
}
