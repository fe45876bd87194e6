import { debounce } from 'es-toolkit';
import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { VirtualizerHandle } from 'virtua';
import { useAsked } from '../../state/live-replies';
import { useChatState } from '../../state/open-chat';
import { usePanels } from './panels';
import { keepPlace, placeIn, type ScrollPlace } from './places';
import { Viewport } from './viewport';

const KEEP_AFTER_MS = 300;

interface UsedViewport {
  scroller: RefObject<HTMLElement | null>;
  content: RefObject<HTMLDivElement | null>;
  list: RefObject<VirtualizerHandle | null>;
  viewport: RefObject<Viewport | null>;
  isAtEnd: boolean;
}

/** Opens a chat where the reader left it, and goes to each prompt as it is asked. */
export function useViewport(chat: string, entries: { id: string }[]): UsedViewport {
  const state = useChatState();
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const viewport = useRef<Viewport>(null);
  const latestEntries = useRef(entries);
  const [isAtEnd, setAtEnd] = useState(true);
  useLayoutEffect(() => {
    latestEntries.current = entries;
  });

  useLayoutEffect(() => {
    if (!scroller.current || !content.current || !list.current) return;
    const keep = debounce(
      (place: ScrollPlace | undefined, isTemporary: boolean) => keepPlace(chat, place, isTemporary),
      KEEP_AFTER_MS,
    );
    const opened = new Viewport({
      scroller: scroller.current,
      content: content.current,
      list: list.current,
      entries: () => latestEntries.current,
      onMove(isNowAtEnd) {
        setAtEnd(isNowAtEnd);
        usePanels.setState({ reading: opened.reading() });
        const { view } = state.getState();
        if (view?.head.id === chat) keep(opened.place(), Boolean(view.isTemporary));
      },
    });
    viewport.current = opened;
    const place = placeIn(chat);
    if (place) opened.showPlace(place);
    else opened.showEnd();
    if (state.getState().target) useAsked.setState({ [chat]: undefined });

    const listening = new AbortController();
    opened.scroll.listen(listening.signal);
    addEventListener('pagehide', keep.flush, listening);
    return () => {
      listening.abort();
      keep.flush();
    };
  }, [chat, state]);

  const asked = useAsked((prompts) => prompts[chat]);
  useEffect(() => {
    if (!asked || asked !== useAsked.getState()[chat] || !entries.some(({ id }) => id === asked)) return;
    viewport.current?.showAsked(asked);
    useAsked.setState({ [chat]: undefined });
  }, [chat, asked, entries]);

  return { scroller, content, list, viewport, isAtEnd };
}
