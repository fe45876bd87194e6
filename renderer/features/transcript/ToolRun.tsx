// The calls and results between two pieces of text fold into one line.
import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { describeCalls } from '#shared/look-ups';
import { type OpenChat, useChat } from '../../state/open-chat';

/** By the id of a run's first message. */
export const useOpenRuns = create<Record<string, boolean>>(() => ({}));
export const setRunOpen = (run: string, isOpen: boolean): void => useOpenRuns.setState({ [run]: isOpen });

/** Every row asks, so it is worked out once for each state of the chat. */
const known = new WeakMap<OpenChat, (string | undefined)[]>();

/** For each position in a run, the id of the step that begins it. */
function runsIn(chat: OpenChat): (string | undefined)[] {
  const entries = chat.view?.outline.messages ?? [];
  let run: string | undefined;
  const runs =
    known.get(chat) ??
    entries.map(({ id, role }, position) => {
      if (role === 'tool') return run;
      const message = chat.messages.get(id);
      const isStep =
        role === 'assistant' && (message?.tool_calls?.length || entries[position + 1]?.role === 'tool');
      if (!isStep) run = undefined;
      else if (!run || message?.content.trim() || message?.attachments || message?.images) run = id;
      return run;
    });
  known.set(chat, runs);
  return runs;
}

export const useRunAt = (position: number): string | undefined => useChat((chat) => runsIn(chat)[position]);

export function ToolRun({ run, start }: { run: string; start: number }): ReactElement {
  const isOpen = useOpenRuns((open) => open[run] ?? false);
  const steps = useChat(
    useShallow((chat) => {
      const entries = chat.view?.outline.messages.slice(start, runsIn(chat).lastIndexOf(run) + 1) ?? [];
      return entries.flatMap(({ id }) => chat.messages.get(id) ?? []);
    }),
  );
  const line = useMemo(() => describeCalls(steps), [steps]);
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      title={line}
      className="flex w-fit max-w-full items-center gap-1 rounded-sm py-0.5 text-xs text-muted select-none hover:text-text"
      onClick={() => setRunOpen(run, !isOpen)}
    >
      <ChevronRight size={13} className={clsx('shrink-0', isOpen && 'rotate-90')} />
      <span className="truncate">{line}</span>
    </button>
  );
}
