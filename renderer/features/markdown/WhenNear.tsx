import { type ReactElement, type ReactNode, useState } from 'react';

const AHEAD = '800px 0px';

const waiting = new WeakMap<Element, () => void>();
let observer: IntersectionObserver | undefined;

function watch(element: Element, onNear: () => void): () => void {
  observer ??= new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) waiting.get(target)?.();
    },
    { rootMargin: AHEAD, scrollMargin: AHEAD },
  );
  waiting.set(element, onNear);
  observer.observe(element);
  return () => observer?.unobserve(element);
}

interface WhenNearProps {
  /** Where its text starts in the message. */
  from?: number;
  height(): number;
  isEager: boolean;
  children(): ReactNode;
}

/** Holds a place until the reader comes near it, so that a huge message costs only what is on screen. */
export function WhenNear({ from, height, isEager, children }: WhenNearProps): ReactElement {
  const [isNear, setNear] = useState(isEager);
  const [watchPlace] = useState(() => (place: HTMLDivElement) => watch(place, () => setNear(true)));
  if (isNear) return <>{children()}</>;
  return <div ref={watchPlace} data-from={from} data-undrawn style={{ height: height() }} />;
}
