import { clsx } from 'clsx';
import { memo, type ReactElement, useEffect, useState } from 'react';
import type { OutlineEntry } from '#shared/context/outline';
import { useLiveReplies } from '../../state/live-replies';
import { loadAround, useChat, useChatState } from '../../state/open-chat';
import { useEdit } from '../../state/use-edit';
import { NotedEntries } from '../memory/NotedEntries';
import { LiveFooter } from './LiveFooter';
import { MessageBody } from './MessageBody';
import { MessageFooter } from './MessageFooter';
import type { Match } from './matches';
import { PromptEditor } from './PromptEditor';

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
  const live = useLiveReplies((replies) =>
    Object.values(replies).find(({ message }) => message.id === entry.id),
  );
  const isResult = useChat(({ target }) => target?.message === entry.id && target.words !== undefined);
  const [edit, setEdit] = useEdit(`prompt ${entry.id}`);

  // One version stays until the next has loaded, so that the row does not blink.
  const [lastSaved, setLastSaved] = useState(saved);
  if (saved && saved !== lastSaved) setLastSaved(saved);
  const message = live?.message ?? saved ?? lastSaved;

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new entry means that the file changed, and perhaps this text.
  useEffect(() => void loadAround(state, position), [state, entry, position]);

  if (!message) return <div style={{ height: Math.min(600, 56 + entry.tokens * 1.3) }} />;
  return (
    <article
      aria-label={SPEAKERS[message.role]}
      aria-busy={live !== undefined}
      aria-current={isResult || match ? 'location' : undefined}
      data-message={message.id}
      data-dimmed={isDimmed || undefined}
      className={clsx(
        'group flex flex-col gap-1 pt-1 text-body select-text data-dimmed:text-muted',
        message.role === 'user' && 'items-end',
      )}
    >
      {edit ? (
        <PromptEditor chat={chat} prompt={message} edit={edit} onChange={setEdit} />
      ) : (
        <MessageBody
          key={message.id}
          chat={chat}
          message={message}
          isStreaming={live !== undefined && !live.unsaved}
          match={match}
        />
      )}
      {message.noted && <NotedEntries entries={message.noted} />}
      {live && <LiveFooter reply={live} />}
      {!live && !edit && <MessageFooter chat={chat} message={message} entry={entry} isLast={isLast} />}
    </article>
  );
});
