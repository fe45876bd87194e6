import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { common, createLowlight } from 'lowlight';
import type { ReactElement } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { CopyButton } from '../ui/CopyButton';

/** Colouring more than this would stall the window. */
const LONGEST_HIGHLIGHTED = 30_000;
const lowlight = createLowlight(common);

export function CodeBlock({ code, language }: { code: string; language?: string }): ReactElement {
  const canHighlight = language && code.length <= LONGEST_HIGHLIGHTED && lowlight.registered(language);
  return (
    <div dir="ltr" className="overflow-hidden rounded-xl border bg-code">
      <div className="flex items-center justify-between border-b py-0.5 pr-1.5 pl-3 text-xs text-muted select-none">
        {language ?? 'text'}
        <CopyButton text={code} label="Copy code" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <pre tabIndex={0} className="overflow-x-auto px-3 py-2.5 font-mono text-[13px]/5">
        <code>
          {canHighlight ? toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs }) : code}
        </code>
      </pre>
    </div>
  );
}
