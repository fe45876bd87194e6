import { useMemo } from 'react';
import { EMPTY_DRAFT } from '#shared/chat/draft';
import { buildContext, type Context } from '#shared/context/build-context';
import { budgetFor } from '#shared/context/quote';
import { draftTokens } from '#shared/context/tokens';
import { parseSlash } from '#shared/slash';
import { useChatModel } from './chat-model';
import { useDrafts } from './drafts';
import { useModelInfo } from './models';
import { useChat, useDraftKey } from './open-chat';
import { useSections } from './sections';

/** What the next prompt would send, with the focus where the user is holding it. */
export function useChatContext(): Context {
  const view = useChat((chat) => chat.view);
  const pendingFocus = useChat((chat) => chat.pendingFocus);
  const model = useModelInfo(useChatModel());
  const sections = useSections((all) => all.sections);
  return useMemo(() => {
    const outline = view?.outline ?? { messages: [], focus: 0 };
    const budget = budgetFor(sections, model);
    return buildContext({ ...outline, focus: pendingFocus ?? outline.focus }, budget);
  }, [view, pendingFocus, model, sections]);
}

export function useDraftTokens(): number {
  const key = useDraftKey();
  return useDrafts(({ [key]: { text, files } = EMPTY_DRAFT }) =>
    draftTokens(parseSlash(text) ? '' : text, files),
  );
}
