import { Eye, EyeOff, Pin, PinOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { OutlineEntry } from '#shared/context/outline';
import { editChat, useChat, useChatState } from '../../state/open-chat';
import { exchangeStart } from '../../state/positions';
import { IconButton } from '../../ui/Button';

/** An exchange's marks are on its first message. */
function marksOf(message: string, entries: OutlineEntry[] = []): { pinned?: true; excluded?: true } {
  const { pinned, excluded } = entries[exchangeStart(entries, message)] ?? {};
  return { pinned, excluded };
}

export function ExchangeActions({ message }: { message: string }): ReactElement {
  const state = useChatState();
  const { pinned, excluded } = useChat(useShallow(({ view }) => marksOf(message, view?.outline.messages)));
  const mark = (marks: { pinned?: boolean; excluded?: boolean }): Promise<void> =>
    editChat({ type: 'mark', message, marks }, state);
  return (
    <>
      <IconButton
        icon={pinned ? PinOff : Pin}
        label={pinned ? 'Unpin this exchange' : 'Pin this exchange'}
        onClick={() => mark({ pinned: !pinned })}
      />
      <IconButton
        icon={excluded ? Eye : EyeOff}
        label={excluded ? 'Include this exchange' : 'Exclude this exchange'}
        onClick={() => mark({ excluded: !excluded })}
      />
    </>
  );
}
