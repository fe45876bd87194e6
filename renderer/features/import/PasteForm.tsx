import { type ReactElement, useState } from 'react';
import { plural } from '#shared/base/text';
import { agentLabel } from '#shared/chat/agents';
import type { ImportPreview } from '#shared/import-report';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { useLatest } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Scrolling } from '../../ui/Parts';
import { startImport } from './run-import';

const TYPING_PAUSE_MS = 200;

export function PasteForm({ onBack }: { onBack(): void }): ReactElement {
  const [text, setText] = useState('');
  const preview = useLatest(
    async () => (text.trim() ? call('import.preview', { text }) : undefined),
    [text],
    text.trim() ? TYPING_PAUSE_MS : 0,
  );
  function submit(): Promise<void> {
    closeDialog();
    return startImport({ text });
  }
  return (
    <>
      <div className="grid min-h-0 flex-1 grid-cols-2 gap-4 p-5">
        <textarea
          // biome-ignore lint/a11y/noAutofocus: the button that opened this is gone, and pasting comes next
          autoFocus
          aria-label="Text to import"
          placeholder="Select a whole chat on its web page, copy it, and paste it here. Markdown and JSON work too."
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
          className="field resize-none"
        />
        <Scrolling aria-label="Preview" className="rounded-lg border p-3 wrap-anywhere">
          {preview ? (
            <Preview {...preview} />
          ) : (
            <p className="text-muted">The preview shows who said what.</p>
          )}
        </Scrolling>
      </div>
      <div className="flex justify-end gap-2 border-t px-5 py-3">
        <Button onClick={onBack}>Back</Button>
        <Button look="primary" disabled={!preview?.chats} onClick={submit}>
          {preview && preview.chats > 1 ? `Import ${plural(preview.chats, 'chat')}` : 'Import'}
        </Button>
      </div>
    </>
  );
}

function Preview({ first, problem }: ImportPreview): ReactElement {
  const warning = (
    <p role="alert" className="text-danger">
      {problem ?? 'There are no messages in it.'}
    </p>
  );
  if (!first) return warning;
  const { title, agent, total, messages } = first;
  const isWhole = agent === 'text' && total === 1;
  const bot = agent === 'text' ? 'Assistant' : agentLabel(agent);
  return (
    <div className="flex flex-col gap-3">
      {problem && warning}
      <div role="status">
        <p className="font-semibold">{title}</p>
        <p className="text-xs text-muted">
          {isWhole ? 'No speakers are marked, so the text is kept whole.' : plural(total, 'message')}
        </p>
      </div>
      <ol className="flex flex-col gap-3">
        {messages.map(({ id, role, content }) => (
          <li key={id} className={role === 'user' ? 'rounded-lg bg-hover px-3 py-2' : 'px-3'}>
            {!isWhole && <p className="text-xs font-medium">{role === 'user' ? 'You' : bot}</p>}
            <p className="line-clamp-6 whitespace-pre-wrap">{content}</p>
          </li>
        ))}
      </ol>
      {total > messages.length && <p className="text-xs text-muted">…and {total - messages.length} more.</p>}
    </div>
  );
}
