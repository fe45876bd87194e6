import { clamp } from 'es-toolkit';
import { List } from 'lucide-react';
import { type ReactElement, type Ref, useEffect, useId, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { titleFrom } from '#shared/chat/title';
import { COMMANDS } from '#shared/commands';
import { exchangesOf } from '#shared/context/exchanges';
import { loadAround, useChat, useChatState } from '../../state/open-chat';
import { IconButton } from '../../ui/Button';
import { Popover } from '../../ui/Popover';
import { usePanels } from './panels';

const ROW_HEIGHT = 32;
const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

interface Prompt {
  id: string;
  position: number;
  /** Its exchange's, from 1. */
  number: number;
}

/** The chat's prompts, opening at the one being read. Only those on screen are loaded. */
export function Outline({ ref, onChosen }: { ref: Ref<HTMLDivElement>; onChosen(): void }): ReactElement {
  const state = useChatState();
  const entries = useChat(({ view }) => view?.outline.messages);
  const prompts = useMemo(
    () =>
      exchangesOf(entries ?? []).flatMap(({ start: position }, before) => {
        const first = entries?.[position];
        return first?.role === 'user' ? [{ id: first.id, position, number: before + 1 }] : [];
      }),
    [entries],
  );
  const [current, setCurrent] = useState(() => {
    const { reading } = usePanels.getState();
    return Math.max(
      0,
      prompts.findLastIndex(({ position }) => position <= reading),
    );
  });
  const list = useRef<VirtualizerHandle>(null);
  const id = useId();
  useEffect(() => void list.current?.scrollToIndex(current, { align: 'nearest' }), [current]);

  function choose(prompt?: Prompt): void {
    if (prompt) state.setState({ target: { message: prompt.id } });
    onChosen();
  }

  if (prompts.length === 0) return <p className="px-2.5 py-1.5 text-muted">This chat has no prompts.</p>;
  return (
    <div
      ref={ref}
      role="listbox"
      aria-label="Prompts"
      aria-activedescendant={`${id}-${current}`}
      tabIndex={0}
      className="takes-clicks overflow-y-auto outline-none"
      style={{ height: prompts.length * ROW_HEIGHT }}
      onKeyDown={(event) => {
        const step = STEPS[event.key];
        if (step) setCurrent(clamp(current + step, 0, prompts.length - 1));
        else if (event.key === 'Enter') choose(prompts[current]);
        else return;
        event.preventDefault();
      }}
    >
      <Virtualizer ref={list} data={prompts} itemSize={ROW_HEIGHT}>
        {(prompt, row) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list takes the keys.
          <div
            key={prompt.id}
            id={`${id}-${row}`}
            role="option"
            aria-selected={row === current}
            className="flex items-center gap-2.5 rounded-lg px-2.5 hover:bg-prompt aria-selected:bg-hover"
            style={{ height: ROW_HEIGHT }}
            onClick={() => choose(prompt)}
          >
            <span className="min-w-4 shrink-0 text-right text-xs text-muted tabular-nums">
              {prompt.number}
            </span>{' '}
            <FirstWords {...prompt} />
          </div>
        )}
      </Virtualizer>
    </div>
  );
}

function FirstWords({ id, position }: Prompt): ReactElement {
  const state = useChatState();
  const message = useChat(({ messages }) => messages.get(id));
  useEffect(() => void loadAround(state, position), [state, position]);
  return (
    <span dir="auto" className="truncate">
      {message && titleFrom(message.content.trim() || (message.attachments?.[0]?.name ?? 'Image'))}
    </span>
  );
}

export function OutlineButton(): ReactElement {
  const isOpen = usePanels(({ isOutlineOpen }) => isOutlineOpen);
  const list = useRef<HTMLDivElement>(null);
  const setOpen = (isOutlineOpen: boolean): void => usePanels.setState({ isOutlineOpen });
  return (
    <Popover
      label="Outline"
      isOpen={isOpen}
      onOpenChange={setOpen}
      align="end"
      initialFocus={list}
      className="w-96 p-1"
      trigger={<IconButton icon={List} label={COMMANDS.outline.label} />}
    >
      <Outline ref={list} onChosen={() => setOpen(false)} />
    </Popover>
  );
}
