import { type LoadedMemory, memoryQuery, NO_MEMORY } from '#shared/memory';
import { useChatModel } from '../chat/chat-model';
import { useOpenChat } from '../chat/open-chat';
import { useModelInfo } from '../settings/models';
import { useFresh } from './use-fresh';

export function useIsMemoryOn(): boolean {
  return useOpenChat(({ view, newSettings }) => (view ? view.head.settings : newSettings)?.memory !== false);
}

/** The memory that the open chat's next request would hold. */
export function useChatMemory(): LoadedMemory {
  const chat = useOpenChat(({ view }) => view?.head.id);
  const model = useChatModel();
  const query = memoryQuery(chat, { model, memory: useIsMemoryOn() }, useModelInfo(model));
  return useFresh('memory.load', query).value ?? NO_MEMORY;
}
