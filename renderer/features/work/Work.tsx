// What is drawn of an agent's work before any of it is opened.
import { chunk, sumBy } from 'es-toolkit';
import { FileDiff } from 'lucide-react';
import { Fragment, type ReactElement, useState } from 'react';
import { interleaved, type Run } from '#shared/chat/describe-actions';
import { IconButton } from '../../ui/Button';
import { Folded } from '../../ui/Folded';
import { lazy } from '../../ui/on-first-use';
import { Markdown } from '../markdown/Markdown';
import { heightOf } from '../markdown/pieces';
import { WhenNear } from '../markdown/WhenNear';
import type { RunProps } from './ActionList';

const ActionList = lazy(() => import('./ActionList'));
const FilesChanged = lazy(() => import('./FilesChanged'));

const RUNS_AT_ONCE = 20;
const RUN_HEIGHT = 28;

/** One reply may hold a whole day's work, so only the part near the reader is drawn. */
export function TextWithRuns({
  content,
  runs,
  ...place
}: Omit<RunProps, 'run'> & { content: string; runs: Run[] }): ReactElement[] {
  return chunk(interleaved(content, runs), RUNS_AT_ONCE).map((pieces, position) => (
    <WhenNear
      key={pieces[0]?.run?.at ?? 'end'}
      from={pieces[0]?.from}
      height={() => sumBy(pieces, ({ text }) => heightOf(text.trim()) + RUN_HEIGHT)}
      isEager={position === 0}
    >
      {() =>
        pieces.map(({ from, text, run }) => (
          <Fragment key={run?.at ?? 'end'}>
            {text && <Markdown text={text} from={from} />}
            {run && <FoldedRun {...place} run={run} />}
          </Fragment>
        ))
      }
    </WhenNear>
  ));
}

export function FoldedRun(props: RunProps): ReactElement {
  const { summary, failed, count } = props.run;
  const label = (
    <span className="wrap-anywhere">
      {summary}
      {failed > 0 && <span className="text-danger"> · {count > 1 && `${failed} `}failed</span>}
    </span>
  );
  return (
    <div className="my-1 self-stretch">
      <Folded label={label}>
        <ActionList {...props} />
      </Folded>
    </div>
  );
}

export function FilesChangedButton({ chat }: { chat: string }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={FileDiff} label="Files changed" onClick={() => setOpen(true)} />
      {isOpen && <FilesChanged chat={chat} onClose={() => setOpen(false)} />}
    </>
  );
}
