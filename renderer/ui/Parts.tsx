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

/** A name, with a date or a size at the end of its line. */
export function TitleLine({ note, children }: { note: ReactNode; children: ReactNode }): ReactElement {
  return (
    <span className="flex items-baseline justify-between gap-4">
      <span dir="auto" className="truncate font-semibold">
        {children}
      </span>
      <span className="shrink-0 text-xs text-muted">{note}</span>
    </span>
  );
}

/** A part that scrolls, which the keyboard must be able to reach. */
export function Scrolling({ className, ...props }: ComponentProps<'section'>): ReactElement {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above.
  return <section tabIndex={0} className={clsx('overflow-y-auto', className)} {...props} />;
}
