import { clsx } from 'clsx';
import { ArrowDown } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useMemo, useState } from 'react';
import { Virtualizer } from 'virtua';
import type { OutlineEntry } from '#shared/context/outline';
import { followedIn, useLiveReplies } from '../../state/live-replies';
import { useChat } from '../../state/open-chat';
import { exchangeAt } from '../../state/positions';
import { useChatContext } from '../../state/use-context';
import { IconButton } from '../../ui/Button';
import { ContextMarks } from '../context/ContextMarks';
import { FindBar } from './FindBar';
import { type Sought, soughtWords } from './matches';
import { closeFind, usePanels } from './panels';
import { DayDivider } from './Times';
import { TranscriptRow } from './TranscriptRow';
import { useHighlights } from './use-highlights';
import { useViewport } from './use-viewport';
import { MARGIN } from './viewport';

/** The active branch, ending in the reply that is being written. */
function useEntries(): OutlineEntry[] {
  const view = useChat((chat) => chat.view);
  const id = useLiveReplies((replies) => followedIn(replies, view?.head.id)?.message.id);
  const parent = useLiveReplies((replies) => followedIn(replies, view?.head.id)?.message.parent);
  return useMemo(() => {
    const saved = view?.outline.messages ?? [];
    const after = saved.findLastIndex((entry) => entry.id === parent) + 1;
    if (!id || after === 0 || saved[after]?.id === id) return saved;
    return [...saved.slice(0, after), { id, role: 'assistant', tokens: 0 }];
  }, [view, id, parent]);
}

/** The words of the search result that the chat was opened at. */
function useSoughtWords(): Sought | undefined {
  const words = useChat(({ target }) => target?.words);
  const message = useChat(({ target, messages }) => target && messages.get(target.message));
  return useMemo(() => words && message && soughtWords(message, words), [message, words]);
}

export default function Transcript(): ReactElement {
  const chat = useChat(({ view }) => view?.head.id ?? '');
  const target = useChat((open) => open.target);
  const entries = useEntries();
  const context = useChatContext();
  const { total, exchanges } = context;
  const { scroller, content, list, viewport, isAtEnd } = useViewport(chat, entries);

  const isFinding = usePanels(({ findRequests }) => findRequests > 0);
  useEffect(() => closeFind, []);
  const [found, setFound] = useState<Sought>();
  const words = useSoughtWords();
  const sought = found ?? words;
  useHighlights(scroller, sought);

  const show = useEffectEvent((wanted?: Sought, message?: string) => {
    if (wanted?.match) viewport.current?.showMatch(wanted.match, wanted.pattern);
    else if (message) viewport.current?.showMessage(message);
  });
  useLayoutEffect(() => show(words, target?.message), [target, words]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the same match, found again as the chat grows, is no reason to move.
  useLayoutEffect(
    () => show(found),
    [found?.pattern, found?.match?.message, found?.match?.part, found?.match?.offset],
  );

  const isSent = (position: number): boolean =>
    position >= total || Boolean(exchangeAt(exchanges, position)?.sent);
  return (
    <>
      <section
        ref={scroller}
        aria-label="Transcript"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        className="h-full overflow-y-auto focus-visible:-outline-offset-2 focus-visible:outline-accent/50 [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        {/* While a row's end is in sight, the list pins that end as the row grows, against a reader who is
            scrolling away. So the space below is in the last row, and its last pixel is cut off. */}
        <div
          ref={content}
          className="takes-clicks flow-root overflow-y-clip *:-mb-px"
          style={{ paddingTop: MARGIN }}
        >
          <Virtualizer
            ref={list}
            scrollRef={scroller}
            data={entries}
            startMargin={MARGIN}
            bufferSize={400}
            onResize={() => viewport.current?.steady()}
          >
            {(entry, position) => (
              // Versions share a parent, so the row, and the keyboard's place in it, outlives a switch.
              <div
                key={entries[position - 1]?.id ?? chat}
                className={clsx('column', position === entries.length - 1 && 'pb-4')}
              >
                <DayDivider entries={entries} position={position} />
                <ContextMarks context={context} position={position} />
                <TranscriptRow
                  entry={entry}
                  position={position}
                  isDimmed={!isSent(position)}
                  isLast={position === entries.length - 1}
                  match={sought?.match?.message === entry.id ? sought.match : undefined}
                />
                {position === entries.length - 1 && (
                  <ContextMarks context={context} position={entries.length} />
                )}
              </div>
            )}
          </Virtualizer>
        </div>
      </section>
      {/* Text fades out at the edges, where it would be cut through. */}
      <div className="column pointer-events-none absolute inset-x-0 top-0 h-4 bg-linear-to-b from-canvas from-40% bg-clip-content" />
      <div className="column pointer-events-none absolute inset-x-0 bottom-0 h-4 bg-linear-to-t from-canvas bg-clip-content" />
      {isFinding && <FindBar onSeek={setFound} />}
      {!isAtEnd && (
        // With the transcript's gutters, so that the button is in the column's margin and covers no words.
        <div className="pointer-events-none absolute inset-x-0 bottom-0 overflow-hidden py-2 [scrollbar-gutter:stable_both-edges]">
          <div className="column flex justify-end pr-0!">
            <IconButton
              icon={ArrowDown}
              label="Jump to the latest message"
              className="pointer-events-auto size-6! rounded-full! border bg-raised -outline-offset-2"
              onClick={() => viewport.current?.showEnd()}
            />
          </div>
        </div>
      )}
    </>
  );
}
