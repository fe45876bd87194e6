import { useMemo } from 'react';
import { buildContext, type Context } from '#shared/context/build-context';
import { estimateTokens } from '#shared/context/tokens';
import { useOpenChat } from '../chat/open-chat';

/** What the next prompt would send, with the focus where the user is holding it. */
export function useChatContext(): Context {
  const view = useOpenChat((chat) => chat.view);
  const pendingFocus = useOpenChat((chat) => chat.pendingFocus);
  return useMemo(() => {
    const outline = view?.outline ?? { messages: [], focus: 0 };
    const fixed = estimateTokens(view?.head.settings?.system ?? '');
    return buildContext({ ...outline, focus: pendingFocus ?? outline.focus }, { fixed });
  }, [view, pendingFocus]);
}
