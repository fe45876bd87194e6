import { clsx } from 'clsx';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
/** Opens a part of a page, and says what it is for. */
export function Heading({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div>
      <h3 className="font-semibold">{title}</h3>
      <p className="text-muted">{children}</p>
    </div>
  );
}

/** A part that scrolls, which the keyboard must be able to reach. */
export function Scrolling({ className, ...props }: ComponentProps<'section'>): ReactElement {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above.
  return <section tabIndex={0} className={clsx('overflow-y-auto', className)} {...props} />;
}
