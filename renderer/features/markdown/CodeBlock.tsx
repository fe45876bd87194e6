import { Code, Workflow } from 'lucide-react';
import { createContext, memo, type ReactElement, type ReactNode, use, useState } from 'react';
import { CopyButton, IconButton } from '../../ui/Button';
import { onFirstUse, useLoaded } from '../../ui/on-first-use';
import { Diagram } from './Diagram';
import { LongText } from './LongText';
import { Maths } from './Maths';

/** True inside the block that a model is still writing. */
export const Unfinished = createContext(false);

const colourer = onFirstUse(() => import('./colour'));

const Coloured = memo(function Coloured({ code, language }: { code: string; language: string }): ReactNode {
  return useLoaded(colourer)?.colour(code, language) ?? code;
});

interface CodeBlockProps {
  code: string;
  language?: string;
  /** Where the code starts in the message, if that is known. */
  from?: number;
}

export function CodeBlock({ code, language, from }: CodeBlockProps): ReactElement {
  const isUnfinished = use(Unfinished);
  const [wantsSource, setWantsSource] = useState(false);
  const name = language?.toLowerCase();
  const isDiagram = name === 'mermaid' && !isUnfinished;
  if (name === 'math') return <Maths tex={code} isDisplay />;

  const draw = name ? (piece: string) => <Coloured code={piece} language={name} /> : undefined;
  const source = (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <pre tabIndex={0} className="overflow-x-auto px-3 py-2.5 font-mono text-[13px]/5">
      <code className="block w-max min-w-full">
        <LongText text={code} from={from} isGrowing={isUnfinished} draw={draw} />
      </code>
    </pre>
  );
  return (
    <div dir="ltr" className="overflow-hidden rounded-xl border bg-code">
      <div
        data-unsearched
        className="flex items-center border-b py-0.5 pr-1.5 pl-3 text-xs text-muted select-none"
      >
        <span className="flex-1 truncate">{language ?? 'text'}</span>
        {isDiagram && (
          <IconButton
            icon={wantsSource ? Workflow : Code}
            label={wantsSource ? 'Show the diagram' : 'Show the source'}
            onClick={() => setWantsSource(!wantsSource)}
          />
        )}
        <CopyButton text={code} label="Copy code" />
      </div>
      {isDiagram && !wantsSource ? <Diagram source={code} fallback={source} /> : source}
    </div>
  );
}
