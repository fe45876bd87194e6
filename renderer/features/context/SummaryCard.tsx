import { ListCollapse } from 'lucide-react';
import type { ReactElement } from 'react';
import { compactNumber, plural } from '#shared/base/text';
import { messagesIn } from '#shared/context/build-context';
import type { OutlineSummary } from '#shared/context/summaries';
import { call } from '../../state/api';
import { useChatState } from '../../state/open-chat';
import { focusIfJustStarted, startEdit, useEdit } from '../../state/use-edit';
import { Button } from '../../ui/Button';
import { isKey } from '../../ui/keys';
import { notify } from '../../ui/Toasts';
import { Markdown } from '../markdown/Markdown';

interface SummaryCardProps {
  chat: string;
  summary: OutlineSummary;
  isSent: boolean;
}

/** It stands after the last message that it covers. */
export function SummaryCard({ chat, summary, isSent }: SummaryCardProps): ReactElement {
  const state = useChatState();
  const name = `summary ${summary.id}`;
  const [edit, setEdit] = useEdit(name);
  const edited = edit?.text;
  const change = (change: { text?: string; undone?: boolean }): Promise<void> =>
    call('chat.edit', { id: chat, edit: { type: 'change-summary', summary: summary.id, change } });

  async function save(): Promise<void> {
    if (!edited?.trim()) return;
    await change({ text: edited });
    setEdit();
  }

  async function undo(): Promise<void> {
    await change({ undone: true });
    notify('The summary is no longer sent.', { undo: () => change({ undone: false }) });
  }

  return (
    <section aria-label="Summary" className="my-3 rounded-xl border bg-raised">
      <div className="flex flex-wrap items-center gap-x-3 border-b px-4 py-2 text-xs">
        <p className="flex flex-1 items-center gap-2 text-muted">
          <ListCollapse size={14} className="shrink-0 text-accent" />
          <strong className="shrink-0 font-semibold text-text">
            Summary of {plural(messagesIn(summary.covers), 'message')}
          </strong>
          {isSent
            ? `sent in their place · ≈${compactNumber(summary.tokens)} tokens`
            : 'not sent while any of them is excluded or out of focus'}
        </p>
        <Button
          look="link"
          aria-label="Edit the summary"
          onClick={() => startEdit(state, name, summary.text)}
        >
          Edit
        </Button>
        <Button look="link" aria-label="Undo the summary" onClick={undo}>
          Undo
        </Button>
      </div>
      {edited === undefined ? (
        <div className={`px-4 py-3 select-text ${isSent ? '' : 'text-muted'}`}>
          <Markdown text={summary.text} />
        </div>
      ) : (
        <div className="flex flex-col gap-2 p-3">
          <textarea
            ref={focusIfJustStarted}
            aria-label="Summary text"
            dir="auto"
            className="field field-sizing-content max-h-96 min-h-20 resize-none"
            value={edited}
            onChange={({ target }) => setEdit({ text: target.value })}
            onKeyDown={(event) => {
              if (isKey(event, 'Escape')) setEdit();
              else if (isKey(event, 'CmdOrCtrl+Enter')) void save();
            }}
          />
          <div className="flex justify-end gap-2">
            <Button onClick={() => setEdit()}>Cancel</Button>
            <Button look="primary" disabled={!edited.trim()} onClick={save}>
              Save
            </Button>
          </div>
        </div>
      )}
    </section>
  );
}
