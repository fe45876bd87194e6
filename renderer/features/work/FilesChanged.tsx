import { type ReactElement, useState } from 'react';
import type { FileChange } from '#shared/activity';
import { fileName, VERBS } from '#shared/chat/describe-actions';
import { openChat } from '../../state/open-chat';
import { useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Scrolling } from '../../ui/Parts';
import { Problem } from '../../ui/Problem';
import { InParts } from './ActionList';
import { Diff, LineCounts } from './Diff';

const DIFFS_AT_ONCE = 20;

export default function FilesChanged({ chat, onClose }: { chat: string; onClose(): void }): ReactElement {
  const [chosen, setChosen] = useState<string>();
  const { value, problem } = useOutcome('work.filesChanged', { id: chat, path: chosen }, 'library.changed');
  const { files = [], path: shown, changes = [] } = value ?? {};

  function goTo({ message }: FileChange): Promise<void> {
    onClose();
    return openChat({ chat }, { message, words: [] });
  }

  return (
    <Dialog title="Files changed" onClose={onClose} className="h-[44rem] w-6xl">
      <Problem text={problem} className="p-5" />
      <div className="flex min-h-0 flex-1">
        <ul aria-label="Files" className="w-[30%] max-w-72 shrink-0 overflow-y-auto border-r p-2">
          <InParts items={files}>
            {({ path, ...counts }) => (
              <li key={path}>
                <label
                  title={path}
                  className="relative flex items-center gap-2 rounded-lg px-2.5 py-1.5 outline-accent hover:bg-hover has-checked:bg-accent-wash has-focus-visible:outline-2"
                >
                  <input
                    type="radio"
                    name="file"
                    className="absolute inset-0 appearance-none opacity-0"
                    checked={path === (chosen ?? shown)}
                    onChange={() => setChosen(path)}
                  />
                  <span className="min-w-0 flex-1">
                    <span className="block truncate">{fileName(path)}</span>
                    <span className="block truncate text-xs text-muted">
                      {path.slice(0, -fileName(path).length)}
                    </span>
                  </span>
                  <LineCounts {...counts} />
                </label>
              </li>
            )}
          </InParts>
        </ul>
        <Scrolling key={shown} aria-label="Changes" className="min-w-0 flex-1 px-5 py-4 select-text">
          <h3 className="font-mono text-xs font-medium wrap-anywhere">{shown}</h3>
          <ol className="flex flex-col gap-2">
            <InParts items={changes} atOnce={DIFFS_AT_ONCE}>
              {(change, position) => (
                <li key={change.message + change.action.id}>
                  {change.message !== changes[position - 1]?.message && (
                    <Button
                      look="link"
                      title="Go to this prompt"
                      className="mt-3 mb-2 max-w-full"
                      onClick={() => goTo(change)}
                    >
                      <span className="truncate">{change.asked}</span>
                    </Button>
                  )}
                  {change.action.diff ? (
                    <Diff diff={change.action.diff} />
                  ) : (
                    <p className="flex items-baseline gap-2 text-muted">
                      {VERBS[change.action.kind]} <LineCounts {...change.action} />
                    </p>
                  )}
                </li>
              )}
            </InParts>
          </ol>
          {changes.some(({ action }) => action.added ?? action.removed) &&
            !changes.some(({ action }) => action.diff) && (
              <p className="mt-4 text-xs text-muted">
                To keep diffs too, choose Details in Import and capture.
              </p>
            )}
        </Scrolling>
      </div>
    </Dialog>
  );
}
