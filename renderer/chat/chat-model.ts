import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import { useSettings } from '../settings/settings';
import { useOpenChat } from './open-chat';

/** The open chat's settings, or those that a new one will start with. */
export function chatSettings({ view, newSettings } = useOpenChat.getState()): ChatSettings | undefined {
  return view ? view.head.settings : newSettings;
}

/** The model that the next prompt would go to. */
export function useChatModel(): ModelChoice | undefined {
  const chosen = useOpenChat((chat) => chatSettings(chat)?.model);
  const usual = useSettings(({ settings, providers }) =>
    providers?.some(({ id }) => id === settings?.defaultModel?.provider) ? settings?.defaultModel : undefined,
  );
  return chosen ?? usual;
}
