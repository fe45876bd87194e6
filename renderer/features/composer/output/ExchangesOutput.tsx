import { type ReactElement, useEffect, useRef } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { Exchange } from '#shared/context/build-context';
import { loadAround, opened, useChat } from '../../../state/open-chat';
import { useChatContext } from '../../../state/use-context';
import { NumberedRow, ROW_HEIGHT } from './NumberedRow';

const SHOWN = { prompt: 60, reply: 160 };

export function ExchangesOutput(): ReactElement {
  const { exchanges } = useChatContext();
  const list = useRef<VListHandle>(null);
  useEffect(() => void list.current?.scrollToIndex(exchanges.length - 1), [exchanges.length]);
  return (
    <VList
      ref={list}
      data={exchanges}
      itemSize={ROW_HEIGHT}
      className="takes-clicks"
      style={{ height: `min(${exchanges.length * ROW_HEIGHT}px, 20rem, 42vh - 3.5rem)` }}
    >
      {(exchange, position) => <ExchangeRow exchange={exchange} number={position + 1} />}
    </VList>
  );
}

function ExchangeRow({ exchange, number }: { exchange: Exchange; number: number }): ReactElement {
  const { view, messages } = useChat((chat) => chat);
  const { start, end, sent, pinned } = exchange;
  const idAt = (position: number): string => view?.outline.messages[position]?.id ?? '';
  useEffect(
    () => void Promise.all([start, end - 1].map((position) => loadAround(opened(), position))),
    [start, end],
  );

  function startOf(position: number, characters: number): string {
    const message = messages.get(idAt(position));
    const text = message?.content || message?.attachments?.[0]?.name || '';
    return text.length > characters ? `${text.slice(0, characters).toWellFormed()}…` : text;
  }

  return (
    <NumberedRow
      number={number}
      text={startOf(start, SHOWN.prompt)}
      more={end - start > 1 ? startOf(end - 1, SHOWN.reply) : undefined}
      note={!sent ? 'not in context' : pinned ? 'pinned' : ''}
      onClick={() => opened().setState({ target: { message: idAt(start) } })}
    />
  );
}
