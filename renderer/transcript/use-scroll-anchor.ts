import { type RefObject, useEffect, useRef, useState } from 'react';

const NEAR_END = 24;
const UPWARD_KEYS = ['ArrowUp', 'PageUp', 'Home'];

/** Where the view is held while content loads and grows: the end, an offset, or nowhere. */
export type Anchor = 'end' | (() => number) | undefined;

/**
 * The one owner of the scroll position. The reader always wins: any scrolling of theirs lets go of the
 * anchor, and reaching the end takes hold of that. Growing content never changes it.
 */
export function useScrollAnchor(scroller: RefObject<HTMLElement | null>): {
  isAtEnd: boolean;
  hold(anchor: Anchor): void;
} {
  const [isAtEnd, setAtEnd] = useState(true);
  const anchor = useRef<Anchor>(undefined);
  const [hold] = useState(() => (next: Anchor): void => {
    const element = scroller.current;
    anchor.current = next;
    if (!element) return;
    if (next) element.scrollTo({ top: next === 'end' ? element.scrollHeight : next() });
    setAtEnd(next === 'end' || distanceToEnd(element) < NEAR_END);
  });

  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const listening = new AbortController();
    // Not passive: the anchor has to be gone before the wheel moves anything.
    const options = { signal: listening.signal, passive: false };
    let lastTop = element.scrollTop;
    const letGo = (isUpward: boolean): void => {
      // Our own last scroll may not have been reported yet, and must not count as the reader's.
      lastTop = element.scrollTop;
      if (anchor.current !== 'end' || (isUpward && lastTop > 0)) hold(undefined);
    };
    const onScroll = (): void => {
      if (!anchor.current)
        hold(element.scrollTop > lastTop && distanceToEnd(element) < NEAR_END ? 'end' : undefined);
      lastTop = element.scrollTop;
    };

    element.addEventListener('wheel', ({ deltaY }) => letGo(deltaY < 0), options);
    element.addEventListener('keydown', ({ key }) => letGo(UPWARD_KEYS.includes(key)), options);
    element.addEventListener('touchmove', () => letGo(true), options);
    // A press on the element itself, not on a message, is on its scrollbar.
    element.addEventListener(
      'pointerdown',
      ({ target, offsetX }) => letGo(target === element && offsetX >= element.clientWidth),
      options,
    );
    element.addEventListener('scroll', onScroll, options);
    const observer = new ResizeObserver(() => hold(anchor.current));
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, [scroller, hold]);

  return { isAtEnd, hold };
}

function distanceToEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): number {
  return scrollHeight - scrollTop - clientHeight;
}
