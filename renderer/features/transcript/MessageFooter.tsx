import { clsx } from 'clsx';
import { ChevronLeft, ChevronRight, CircleAlert, Columns2, Pencil, Play, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import type { ShownMessage } from '#shared/chat-view';
import type { OutlineEntry } from '#shared/context/outline';
import { describeCost } from '#shared/context/quote';
import { showVersions } from '../../state/compare';
import { isQuickAsk } from '../../state/layout';
import { useIsReplying } from '../../state/live-replies';
import { editChat, useChat, useChatState } from '../../state/open-chat';
import { exchangeStart } from '../../state/positions';
import { answerAgain } from '../../state/turn';
import { startEdit } from '../../state/use-edit';
import { Button, CopyButton, IconButton } from '../../ui/Button';
import { ExchangeActions } from '../context/ExchangeActions';
import { MessageMenu } from './MessageMenu';
import { MessageTime } from './Times';

export const ENDINGS = { stopped: 'Stopped', interrupted: 'Cut short', failed: 'Failed' };

const ON_HOVER =
  'opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 has-data-popup-open:opacity-100';

interface MessageFooterProps {
  chat: string;
  message: ShownMessage;
  entry: OutlineEntry;
  isLast: boolean;
}

export function MessageFooter({ chat, message, entry, isLast }: MessageFooterProps): ReactElement | null {
  const state = useChatState();
  const { parent, role, status, error, model, usage } = message;
  const isReplying = useIsReplying();
  const isToolTraffic = role === 'tool' || (message.tool_calls && !message.content);
  if (isToolTraffic && !isLast && !error && !entry.versions) return null;
  // After a tool's result the model goes on, and the call is not made again.
  const resumeAt = role === 'tool' ? message.id : parent;
  const retry = (status || role === 'tool') && isLast && resumeAt && !isReplying && (
    <Button onClick={() => answerAgain(state, resumeAt)}>Retry</Button>
  );
  const facts = [
    status && ENDINGS[status],
    model,
    usage?.output && plural(usage.output, 'token'),
    usage?.cost && describeCost(usage.cost, usage.estimated),
  ].filter(Boolean);
  const tokens = [
    usage?.input && `${plural(usage.input, 'token')} sent`,
    usage?.cached && `${usage.cached.toLocaleString('en')} of them cached`,
  ].filter(Boolean);
  const onHover = !isLast && ON_HOVER;
  const time = message.time && <MessageTime time={message.time} className={clsx(onHover)} />;
  return (
    <>
      {(error || retry) && (
        <div
          role={error ? 'alert' : undefined}
          className="flex items-center gap-3 rounded-xl border py-2 pr-2 pl-3.5 text-sm"
        >
          {error && <CircleAlert size={16} className="text-danger" />}
          <p className="min-w-0 flex-1 wrap-anywhere">{error ?? 'This reply is incomplete.'}</p>
          {retry}
        </div>
      )}
      <div className="-mx-1.5 flex h-7 items-center text-xs text-muted select-none">
        {role === 'user' && time}
        <div className={clsx('flex', onHover)}>
          <MessageActions chat={chat} message={message} />
        </div>
        {entry.versions && <Versions versions={entry.versions} current={entry.versions.indexOf(entry.id)} />}
        {entry.versions && !isQuickAsk && (
          <IconButton
            icon={Columns2}
            label="Compare the versions"
            onClick={() => showVersions({ chat, parent })}
          />
        )}
        {role !== 'user' && time}
        {role === 'assistant' && (
          <span title={tokens.join(', ')} className={clsx('ml-auto truncate px-1.5', !status && ON_HOVER)}>
            {facts.join(' · ')}
          </span>
        )}
      </div>
    </>
  );
}

function Versions({ versions, current }: { versions: string[]; current: number }): ReactElement {
  const state = useChatState();
  const isReplying = useIsReplying();
  const step = (message?: string) => ({
    disabled: !message || isReplying,
    onClick: () => message && editChat({ type: 'show-branch', message }, state),
  });
  return (
    <div className="flex shrink-0 items-center tabular-nums">
      <IconButton icon={ChevronLeft} label="Previous version" {...step(versions[current - 1])} />
      {current + 1} / {versions.length}
      <IconButton icon={ChevronRight} label="Next version" {...step(versions[current + 1])} />
    </div>
  );
}

/** The prompt that a reply answers, which tool calls may have left some way above it. */
function promptBefore({ id, role }: ShownMessage, entries: OutlineEntry[] = []): string | undefined {
  const first = entries[exchangeStart(entries, id)];
  return (role === 'assistant' || role === 'tool') && first?.role === 'user' ? first.id : undefined;
}

export function MessageActions({ chat, message }: { chat: string; message: ShownMessage }): ReactElement {
  const state = useChatState();
  const { id, role, content } = message;
  const isReplying = useIsReplying();
  const prompt = useChat(({ view }) => promptBefore(message, view?.outline.messages));
  // A fork or an import may end in a prompt.
  const isUnanswered = useChat(({ view }) => role === 'user' && view?.outline.messages.at(-1)?.id === id);
  return (
    <>
      {content && (
        <CopyButton text={content} label={role === 'assistant' ? 'Copy as Markdown' : 'Copy text'} />
      )}
      {role === 'user' && (
        <IconButton icon={Pencil} label="Edit" onClick={() => startEdit(state, `prompt ${id}`, content)} />
      )}
      {isUnanswered && !isReplying && (
        <IconButton icon={Play} label="Answer this" onClick={() => answerAgain(state, id)} />
      )}
      {prompt && (
        <IconButton
          icon={RefreshCw}
          label="Answer again"
          disabled={isReplying}
          onClick={() => answerAgain(state, prompt)}
        />
      )}
      <ExchangeActions message={id} />
      <MessageMenu chat={chat} message={message} prompt={isReplying ? undefined : prompt} />
    </>
  );
}
