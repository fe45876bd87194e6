import { clsx } from 'clsx';
import { memo, type ReactElement, useEffect, useMemo, useState } from 'react';
import type { OutlineEntry } from '#shared/context/outline';
import { isLookUp } from '#shared/look-ups';
import { useDrawnReply } from '../../state/live-replies';
import { loadAround, useChat, useChatState } from '../../state/open-chat';
import { useEdit } from '../../state/use-edit';
import { NotedEntries } from '../memory/NotedEntries';
import { LiveFooter } from './LiveFooter';
import { MessageBody } from './MessageBody';
import { MessageFooter } from './MessageFooter';
import type { Match } from './matches';
import { PromptEditor } from './PromptEditor';
import { setRunOpen, ToolRun, useOpenRuns, useRunAt } from './ToolRun';

const SPEAKERS = { user: 'You', assistant: 'Reply', tool: 'Tool result', system: 'Instructions' };

interface TranscriptRowProps {
  entry: OutlineEntry;
  position: number;
  isDimmed: boolean;
  isLast: boolean;
  /** The match that the reader is at, if it is in this message. */
  match?: Match;
}

export const TranscriptRow = memo(function TranscriptRow({
  entry,
  position,
  isDimmed,
  isLast,
  match,
}: TranscriptRowProps): ReactElement {
  const state = useChatState();
  const chat = useChat(({ view }) => view?.head.id ?? '');
  const saved = useChat(({ messages }) => messages.get(entry.id));
  const live = useDrawnReply(entry.id);
  const isResult = useChat(({ target }) => target?.message === entry.id && target.words !== undefined);
  const [edit, setEdit] = useEdit(`prompt ${entry.id}`);

  // One version stays until the next has loaded, so that the row does not blink.
  const [lastSaved, setLastSaved] = useState(saved);
  if (saved && saved !== lastSaved) setLastSaved(saved);
  const message = live?.message ?? saved ?? lastSaved;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new entry means that the file changed, and perhaps this text.
  useEffect(() => void loadAround(state, position), [state, entry, position]);

  const run = useRunAt(position);
  const isRunOpen = useOpenRuns((open) => !run || open[run]);
  const isFirst = run === entry.id;
  const isSought = isFirst ? match?.part.startsWith('call') : Boolean(match) || isResult;
  useEffect(() => {
    if (run && isSought) setRunOpen(run, true);
  }, [run, isSought]);
  const runLine = useMemo(
    () => (isFirst ? <ToolRun run={entry.id} start={position} /> : undefined),
    [isFirst, entry.id, position],
  );

  if (!message) return <div style={{ height: Math.min(600, 56 + entry.tokens * 1.3) }} />;
  // A failure stays in sight. A look-up's is told by the run's own line.
  const isFolded = !isRunOpen && !isFirst && !live && !(message.status && !isLookUp(message.name));
  return (
    <article
      aria-label={SPEAKERS[message.role]}
      aria-busy={live !== undefined}
      aria-current={isResult || match ? 'location' : undefined}
      data-message={message.id}
      data-dimmed={isDimmed || undefined}
      className={clsx(
        'group flex flex-col gap-1 pt-1 text-body select-text empty:hidden data-dimmed:text-muted',
        message.role === 'user' && 'items-end',
      )}
    >
      {edit ? (
        <PromptEditor chat={chat} prompt={message} edit={edit} onChange={setEdit} />
      ) : (
        !isFolded && (
          <MessageBody
            key={message.id}
            chat={chat}
            message={message}
            isStreaming={live !== undefined && !live.unsaved}
            match={match}
            run={live ? undefined : runLine}
            showsCalls={isRunOpen && !live}
          />
        )
      )}
      {message.noted && <NotedEntries entries={message.noted} />}
      {live && <LiveFooter reply={live} />}
      {!live && !edit && <MessageFooter chat={chat} message={message} entry={entry} isLast={isLast} />}
    </article>
  );
});
