// What is drawn of an agent's work before any of it is opened.
import { FileDiff } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { IconButton } from '../../ui/Button';
import { Folded } from '../../ui/Folded';
import { lazy } from '../../ui/on-first-use';
import type { RunProps } from './ActionList';

const ActionList = lazy(() => import('./ActionList'));
const FilesChanged = lazy(() => import('./FilesChanged'));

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
