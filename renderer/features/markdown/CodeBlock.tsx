import { Code, Download, PanelRight, Workflow } from 'lucide-react';
import { createContext, memo, type ReactElement, type ReactNode, use, useState } from 'react';
import { CopyButton, IconButton } from '../../ui/Button';
import { onFirstUse, useLoaded } from '../../ui/on-first-use';
import { Diagram } from './Diagram';
import { LongText } from './LongText';
import { Maths } from './Maths';

/** True inside the block that a model is still writing. */
export const Unfinished = createContext(false);

export interface Previewed {
  code: string;
  kind: 'html' | 'svg';
}

/** Set where a preview has somewhere to open. */
export const ShowPreview = createContext<((block: Previewed) => void) | undefined>(undefined);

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
  const showPreview = use(ShowPreview);
  const [wantsSource, setWantsSource] = useState(false);
  const name = language?.toLowerCase();
  const isDiagram = name === 'mermaid' && !isUnfinished;
  const kind = isUnfinished ? undefined : previewKind(code, name);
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
        {kind && showPreview && (
          <IconButton icon={PanelRight} label="Preview" onClick={() => showPreview({ code, kind })} />
        )}
        {!isUnfinished && (
          <IconButton icon={Download} label="Save as a file…" onClick={() => save(code, kind ?? name)} />
        )}
        <CopyButton text={code} label="Copy code" />
      </div>
      {isDiagram && !wantsSource ? <Diagram source={code} fallback={source} /> : source}
    </div>
  );
}

/** Models also label a drawing "xml", and sometimes label nothing. */
function previewKind(code: string, language = ''): Previewed['kind'] | undefined {
  if (language === 'html' || language === 'svg') return language;
  if (language !== 'xml' && language !== '') return undefined;
  if (/^\s*(<\?xml[^>]*>\s*)?<svg[\s>]/.test(code)) return 'svg';
  return /^\s*<(!doctype )?html[\s>]/i.test(code) ? 'html' : undefined;
}

/** Other languages are known by their files' ending. */
// biome-ignore format: a table
const ENDINGS = new Map(Object.entries({
  python: 'py', javascript: 'js', typescript: 'ts', bash: 'sh', shell: 'sh', zsh: 'sh', powershell: 'ps1',
  rust: 'rs', ruby: 'rb', kotlin: 'kt', csharp: 'cs', 'c#': 'cs', 'c++': 'cpp', golang: 'go', perl: 'pl',
  haskell: 'hs', elixir: 'ex', julia: 'jl', markdown: 'md', latex: 'tex', mermaid: 'mmd', batch: 'bat',
  text: 'txt', plaintext: 'txt', console: 'txt',
}));

/** A download, which Electron answers with the system's own dialog. */
function save(code: string, language = ''): void {
  const ending = ENDINGS.get(language) ?? /^[a-z\d]{1,10}$/.exec(language)?.[0] ?? 'txt';
  const href = URL.createObjectURL(new Blob([code, '\n']));
  Object.assign(document.createElement('a'), { href, download: `code.${ending}` }).click();
  URL.revokeObjectURL(href);
}
