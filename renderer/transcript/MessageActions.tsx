import { ClipboardType, GitFork, Pencil, Play, RefreshCw } from 'lucide-react';
import type { ComponentType, ReactElement, ReactNode } from 'react';
import type { ShownMessage } from '#shared/chat/view';
import type { OutlineEntry } from '#shared/context/outline';
import { call } from '../api';
import { useIsReplying } from '../chat/live-replies';
import { openChat, useOpenChat } from '../chat/open-chat';
import { exchangeStart } from '../chat/positions';
import { answerAgain } from '../chat/turn';
import { ExchangeActions } from '../context/ExchangeActions';
import { PromoteButton } from '../memory/PromoteButton';
import { IconButton } from '../ui/Button';
import { CopyButton } from '../ui/CopyButton';
import { OtherModelButton } from './OtherModelButton';
import { startEditing } from './PromptEditor';

export interface ActionProps {
  chat: string;
  message: ShownMessage;
  entry: OutlineEntry;
}

function Copy({ message: { role, content } }: ActionProps): ReactNode {
  return (
    content && <CopyButton text={content} label={role === 'assistant' ? 'Copy as Markdown' : 'Copy text'} />
  );
}

function CopyRichText({ message: { role, content } }: ActionProps): ReactNode {
  if (role !== 'assistant' || !content) return null;
  const html = async (): Promise<string> => (await import('../markdown/rich-text')).richText(content);
  return <CopyButton text={content} html={html} icon={ClipboardType} label="Copy as rich text" />;
}

function Edit({ message }: ActionProps): ReactNode {
  return (
    message.role === 'user' && <IconButton icon={Pencil} label="Edit" onClick={() => startEditing(message)} />
  );
}

/** The prompt that a reply answers, which tool calls may have left some way above it. */
function promptBefore(id: string, entries: OutlineEntry[] = []): string | undefined {
  const first = entries[exchangeStart(entries, id)];
  return first?.role === 'user' ? first.id : undefined;
}

function AnswerAgain({ message }: ActionProps): ReactNode {
  const isReplying = useIsReplying();
  const prompt = useOpenChat(
    ({ view }) =>
      (message.role === 'assistant' || message.role === 'tool') &&
      promptBefore(message.id, view?.outline.messages),
  );
  if (!prompt) return null;
  return (
    <>
      <IconButton
        icon={RefreshCw}
        label="Answer again"
        disabled={isReplying}
        onClick={() => answerAgain(prompt)}
      />
      <OtherModelButton disabled={isReplying} onChoose={(model) => answerAgain(prompt, model)} />
    </>
  );
}

/** For a chat that ends in a prompt, as a fork or an import may. */
function Answer({ message: { id, role } }: ActionProps): ReactNode {
  const isUnanswered = useOpenChat(({ view }) => role === 'user' && view?.outline.messages.at(-1)?.id === id);
  const isReplying = useIsReplying();
  return (
    isUnanswered &&
    !isReplying && <IconButton icon={Play} label="Answer this" onClick={() => answerAgain(id)} />
  );
}

function Fork({ chat, message }: ActionProps): ReactNode {
  const fork = async (): Promise<void> =>
    openChat(await call('chat.fork', { id: chat, message: message.id }));
  return <IconButton icon={GitFork} label="Fork from here" onClick={fork} />;
}

/** In the order shown. Each draws nothing for a message that it does not apply to. */
const ACTIONS: Record<string, ComponentType<ActionProps>> = {
  Copy,
  CopyRichText,
  Edit,
  AnswerAgain,
  Answer,
  Fork,
  ExchangeActions,
  PromoteButton,
};

export function MessageActions(props: ActionProps): ReactElement[] {
  return Object.entries(ACTIONS).map(([name, Action]) => <Action key={name} {...props} />);
}
