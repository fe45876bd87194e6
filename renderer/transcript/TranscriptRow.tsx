import { clsx } from 'clsx';
import { memo, type ReactElement, useEffect, useLayoutEffect, useRef } from 'react';
import type { OutlineEntry } from '#shared/context/outline';
import { useLiveReplies } from '../chat/live-replies';
import { loadAround, useOpenChat } from '../chat/open-chat';
import { highlightWords } from './highlight-words';
import { MessageBody } from './MessageBody';
import { MessageFooter } from './MessageFooter';

const SPEAKERS = { user: 'You', assistant: 'Reply', tool: 'Tool result', system: 'Instructions' };

interface TranscriptRowProps {
  entry: OutlineEntry;
  position: number;
  isDimmed: boolean;
  isLast: boolean;
}

export const TranscriptRow = memo(function TranscriptRow({
  entry,
  position,
  isDimmed,
  isLast,
}: TranscriptRowProps): ReactElement {
  const chat = useOpenChat(({ view }) => view?.head.id ?? '');
  const saved = useOpenChat(({ messages }) => messages.get(entry.id));
  const live = useLiveReplies((replies) =>
    replies[chat]?.message.id === entry.id ? replies[chat] : undefined,
  );
  const words = useOpenChat(({ target }) => (target?.message === entry.id ? target.words : undefined));
  const message = live?.message ?? saved;
  const element = useRef<HTMLElement>(null);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new entry means that the file changed, and perhaps this text.
  useEffect(() => void loadAround(position), [entry, position]);

  const isLoaded = message !== undefined;
  useLayoutEffect(() => {
    if (element.current && words && isLoaded) return highlightWords(element.current, words);
  }, [words, isLoaded]);

  if (!message) return <div style={{ height: Math.min(600, 56 + entry.tokens * 1.3) }} />;
  return (
    <article
      ref={element}
      aria-label={SPEAKERS[message.role]}
      aria-busy={live !== undefined}
      aria-current={words ? 'location' : undefined}
      data-dimmed={isDimmed || undefined}
      className={clsx(
        'group flex flex-col gap-1 pt-1 text-body select-text data-dimmed:text-muted',
        message.role === 'user' && 'items-end',
      )}
    >
      <MessageBody chat={chat} message={message} isStreaming={live !== undefined && !live.unsaved} />
      {live?.unsaved && (
        <p role="alert" className="text-sm text-danger">
          This reply is not saved yet, and Backscroll keeps trying. {live.unsaved}
        </p>
      )}
      {live ? (
        <div className="h-7" />
      ) : (
        <MessageFooter message={message} versions={entry.versions} isLast={isLast} />
      )}
    </article>
  );
});
