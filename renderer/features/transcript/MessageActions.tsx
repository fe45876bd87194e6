import { Pencil, Play, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ShownMessage } from '#shared/chat-view';
import type { OutlineEntry } from '#shared/context/outline';
import { useIsReplying } from '../../state/live-replies';
import { useChat, useChatState } from '../../state/open-chat';
import { exchangeStart } from '../../state/positions';
import { answerAgain } from '../../state/turn';
import { startEdit } from '../../state/use-edit';
import { CopyButton, IconButton } from '../../ui/Button';
import { ExchangeActions } from '../context/ExchangeActions';
import { MessageMenu } from './MessageMenu';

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
