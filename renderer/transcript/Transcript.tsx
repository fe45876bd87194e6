import { ArrowDown } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { OutlineEntry } from '#shared/context/outline';
import { useLiveReplies } from '../chat/live-replies';
import { type Target, useOpenChat } from '../chat/open-chat';
import { FocusDivider } from '../focus/FocusDivider';
import { useChatContext } from '../focus/use-context';
import { IconButton } from '../ui/Button';
import { offsetOfMatch } from './highlight-words';
import { TranscriptRow } from './TranscriptRow';
import { useScrollAnchor } from './use-scroll-anchor';

const ROOM_ABOVE = 80;

/** The active branch, ending in the reply that is being written. */
function useEntries(): OutlineEntry[] {
  const view = useOpenChat((chat) => chat.view);
  const id = useLiveReplies((replies) => replies[view?.head.id ?? '']?.message.id);
  const parent = useLiveReplies((replies) => replies[view?.head.id ?? '']?.message.parent);
  return useMemo(() => {
    const saved = view?.outline.messages ?? [];
    const after = saved.findLastIndex((entry) => entry.id === parent) + 1;
    if (!id || after === 0 || saved[after]?.id === id) return saved;
    return [...saved.slice(0, after), { id, role: 'assistant', tokens: 0 }];
  }, [view, id, parent]);
}

export default function Transcript(): ReactElement {
  const entries = useEntries();
  const target = useOpenChat((chat) => chat.target);
  const { start, total, exchanges } = useChatContext();
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { isAtEnd, hold } = useScrollAnchor(scroller);

  const goTo = useEffectEvent((place?: Target) => {
    const position = entries.findLastIndex(({ id }) => id === place?.message);
    if (position < 0) return hold('end');
    // In a long message, the line that was found may be far below its top.
    hold(() =>
      Math.max(
        (list.current?.getItemOffset(position) ?? 0) - ROOM_ABOVE,
        place?.words ? offsetOfMatch(scroller.current) : 0,
      ),
    );
  });
  useLayoutEffect(() => goTo(target), [target]);

  const lastPrompt = entries.findLast(({ role }) => role === 'user')?.id;
  const seenPrompt = useRef(lastPrompt);
  useEffect(() => {
    if (seenPrompt.current !== lastPrompt) goTo();
    seenPrompt.current = lastPrompt;
  }, [lastPrompt]);

  const isSent = (position: number): boolean =>
    position >= total || Boolean(exchanges.findLast((each) => each.start <= position)?.sent);
  return (
    <>
      <section
        ref={scroller}
        aria-label="Transcript"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        className="h-full overflow-y-auto py-4 outline-none [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <Virtualizer ref={list} data={entries} startMargin={16} bufferSize={400}>
          {(entry, position) => (
            <div key={entry.id} className="column">
              {position === start && start > 0 && <FocusDivider earlier={start} />}
              <TranscriptRow
                entry={entry}
                position={position}
                isDimmed={!isSent(position)}
                isLast={position === entries.length - 1}
              />
              {position === entries.length - 1 && start === entries.length && (
                <FocusDivider earlier={start} />
              )}
            </div>
          )}
        </Virtualizer>
      </section>
      {!isAtEnd && (
        <div className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full border bg-raised shadow-md">
          <IconButton
            icon={ArrowDown}
            label="Jump to the latest message"
            className="rounded-full!"
            onClick={() => hold('end')}
          />
        </div>
      )}
    </>
  );
}
