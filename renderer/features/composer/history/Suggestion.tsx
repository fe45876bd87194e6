import type { ReactElement } from 'react';

const SHOWN_CHARACTERS = 200;

/** Lies over the text box: an unseen copy of what is typed puts the grey rest right after it. */
export function Suggestion({ typed, whole }: { typed: string; whole: string }): ReactElement {
  const rest = whole.slice(typed.length);
  const line = /^.*/.exec(rest.slice(0, SHOWN_CHARACTERS))?.[0] ?? '';
  return (
    <div
      aria-hidden
      dir="auto"
      className="pointer-events-none absolute inset-0 mx-4 overflow-hidden pt-3 text-body wrap-break-word whitespace-pre-wrap"
    >
      <span className="invisible">{typed}</span>
      <span data-suggestion className="inline-block w-0 whitespace-pre text-muted">
        {line === rest ? line : `${line}…`}
      </span>
    </div>
  );
}
