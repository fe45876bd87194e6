import { Eye, EyeOff, Focus, Pin, PinOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { OutlineEntry } from '#shared/context/outline';
import { editOpenChat, useOpenChat } from '../chat/open-chat';
import { exchangeStart } from '../chat/positions';
import { moveFocus } from '../focus/move-focus';
import { IconButton } from '../ui/Button';

/** Where the exchange that holds a message starts, and the marks that its first message carries. */
function exchangeOf(
  id: string,
  entries: OutlineEntry[] = [],
): { start: number; pinned?: true; excluded?: true } {
  const start = exchangeStart(entries, id);
  return { start, pinned: entries[start]?.pinned, excluded: entries[start]?.excluded };
}

export function ExchangeActions({ entry: { id, role } }: { entry: OutlineEntry }): ReactElement {
  const { start, pinned, excluded } = useOpenChat(
    useShallow(({ view }) => exchangeOf(id, view?.outline.messages)),
  );
  const mark = (marks: { pinned?: boolean; excluded?: boolean }): Promise<void> =>
    editOpenChat({ type: 'mark', message: id, marks });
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
      {role === 'user' && (
        <IconButton icon={Focus} label="Focus from here" onClick={() => moveFocus(start)} />
      )}
    </>
  );
}
