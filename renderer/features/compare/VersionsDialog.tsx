import { clsx } from 'clsx';
import { sumBy } from 'es-toolkit';
import { type ReactElement, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { plural } from '#shared/base/text';
import type { Version } from '#shared/chat-versions';
import { shownMessage } from '#shared/chat-view';
import { oldestFirst } from '#shared/context/outline';
import { describeCost } from '#shared/context/quote';
import { call } from '../../state/api';
import { continueWith, type Parting, useComparison } from '../../state/compare';
import { closeDialog } from '../../state/layout';
import { type HeardReply, useLiveReplies } from '../../state/live-replies';
import { useSettings } from '../../state/settings';
import { useOutcome } from '../../state/use-answer';
import { Button, CopyButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { shortDate } from '../../ui/dates';
import { Scrolling } from '../../ui/Parts';
import { Problem, useAttempt } from '../../ui/Problem';
import { MessageBody } from '../transcript/MessageBody';
import { ENDINGS } from '../transcript/MessageFooter';

/** A version, or a reply that is not in the chat's file yet. */
type Column = Version & { live?: HeardReply };

/** Saved versions, and replies under way. One that has ended stays until the file has it, so nothing blinks. */
function useColumns({ chat, parent }: Parting, saved: Version[]): Column[] {
  const live = useLiveReplies(
    useShallow((all) =>
      Object.values(all).filter((each) => each.chat === chat && each.message.parent === parent),
    ),
  );
  const [heard] = useState(() => new Map<string, HeardReply>());
  for (const reply of live) heard.set(reply.message.id, reply);
  for (const { id } of saved) heard.delete(id);
  const unsaved = [...heard.values()].map((reply) => ({
    id: reply.message.id,
    messages: [shownMessage(reply.message)],
    isShown: false,
    live: reply,
  }));
  const opening = ({ id, messages }: Version): { id: string; time?: string } => ({
    id,
    time: messages[0]?.time,
  });
  return [...saved, ...unsaved].sort((a, b) => oldestFirst(opening(a), opening(b)));
}

/** The versions of one message in columns, as they are written or afterwards. */
export default function VersionsDialog(): ReactElement {
  const [parting] = useState(() => useComparison.getState().parting as Parting);
  const { chat } = parting;
  const { value, problem } = useOutcome('chat.versions', parting, 'library.changed');
  const columns = useColumns(parting, value?.versions ?? []);
  const [failure, attempt] = useAttempt();
  return (
    <Dialog title="Side by side" onClose={closeDialog} className="top-[4vh]! h-[92vh] max-h-none! w-400">
      <div className="flex min-h-10 shrink-0 items-center gap-3 border-b py-1.5 pr-3 pl-5 empty:hidden">
        {value?.prompt && (
          <p
            dir="auto"
            className="line-clamp-2 flex-1 wrap-anywhere text-muted select-text short:line-clamp-1"
          >
            {value.prompt.slice(0, 1000)}
          </p>
        )}
        {columns.some(({ live }) => live) && (
          <Button look="link" className="ml-auto px-2" onClick={() => call('reply.stop', { chat })}>
            Stop
          </Button>
        )}
      </div>
      <Problem text={problem ?? failure} className="border-b px-5 py-2" />
      <div className="grid min-h-0 flex-1 auto-cols-[minmax(11.5rem,1fr)] grid-flow-col grid-rows-1 divide-x overflow-x-auto">
        {columns.map((column, position) => (
          <VersionColumn
            key={column.id}
            chat={chat}
            column={column}
            number={position + 1}
            onContinue={() => attempt(continueWith(chat, column))}
          />
        ))}
      </div>
    </Dialog>
  );
}

interface ColumnProps {
  chat: string;
  column: Column;
  number: number;
  onContinue(): void;
}

function VersionColumn({ chat, column, number, onContinue }: ColumnProps): ReactElement {
  const { messages, live, isShown } = column;
  const { provider, model, content = '' } = messages.findLast(({ role }) => role === 'assistant') ?? {};
  const providerName = useSettings(({ providers = [] }) =>
    providers.length > 1 ? providers.find(({ id }) => id === provider)?.name : undefined,
  );
  const name = model ?? `Version ${number}`;
  const { status, error } = messages.at(-1) ?? {};
  return (
    <section
      aria-label={model ? `Version ${number}, ${model}` : name}
      aria-busy={live !== undefined}
      className="flex min-w-0 flex-col"
    >
      <div className="pt-2 pr-2 pb-2 pl-4 short:py-0">
        <div className="flex h-7 items-center justify-between">
          <h3 className="truncate font-semibold">
            {name} <span className="text-xs font-normal text-muted">{providerName}</span>
          </h3>
          {content && !live && <CopyButton text={content} label="Copy as Markdown" />}
        </div>
        <p className={clsx('min-h-4 text-xs', live ? 'text-accent' : 'text-muted')}>
          {factsOf(column)} {isShown && <span className="whitespace-nowrap text-accent">· In the chat</span>}
        </p>
      </div>
      <Scrolling className="side-by-side flex min-h-0 flex-1 flex-col gap-2 px-4 pb-3 select-text *:shrink-0">
        {messages.map((message) => (
          <div
            key={message.id}
            className={clsx('flex flex-col gap-1', message.role === 'user' && 'items-end')}
          >
            <MessageBody chat={chat} message={message} isStreaming={live !== undefined} />
          </div>
        ))}
        <Problem text={live?.unsaved ?? error} />
      </Scrolling>
      <Button
        className="m-2.5 self-start text-[13px] whitespace-nowrap short:my-1"
        disabled={live !== undefined || (status === 'failed' && !content)}
        onClick={onContinue}
      >
        Continue with this one
      </Button>
    </section>
  );
}

function factsOf({ messages, live }: Column): string {
  if (live) return live.message.content ? 'Writing…' : (live.waiting?.reason ?? 'Waiting…');
  const seconds = sumBy(messages, (message) => message.seconds ?? 0);
  const tokens = sumBy(messages, ({ usage }) => usage?.output ?? 0);
  const cost = sumBy(messages, ({ usage }) => usage?.cost ?? 0);
  const { status, time } = messages.at(-1) ?? {};
  const facts = [
    status && ENDINGS[status],
    seconds && `${Math.max(0.1, seconds).toFixed(1)} s`,
    cost
      ? describeCost(
          cost,
          messages.some(({ usage }) => usage?.estimated),
        )
      : tokens && plural(tokens, 'token'),
  ];
  return facts.filter(Boolean).join(' · ') || (time ? shortDate(time) : 'Earlier');
}
