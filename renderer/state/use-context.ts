import { useMemo } from 'react';
import { buildContext, type Context } from '#shared/context/build-context';
import { budgetFor } from '#shared/context/quote';
import { useChatModel } from './chat-model';
import { useModelInfo } from './models';
import { useChat } from './open-chat';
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
