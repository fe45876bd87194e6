import type { ChosenTools } from '#shared/chat/schema';
import { chosenTools } from '#shared/tool-servers';
import { call } from '../../state/api';
import { chatSettings, saveChatSettings } from '../../state/chat-model';
import { useChat } from '../../state/open-chat';
import { useSettings } from '../../state/settings';

const NEW_COMPUTER_ID = crypto.randomUUID();

/** What is switched on for the open chat. */
export function useChosenTools(): ChosenTools {
  const computerId = useSettings(({ settings }) => settings?.computerId);
  return chosenTools(useChat(chatSettings), computerId);
}

export async function chooseTools(change: ChosenTools): Promise<void> {
  const known = useSettings.getState().settings?.computerId;
  const computerId = known ?? NEW_COMPUTER_ID;
  const settings = chatSettings();
  const tools = { ...settings?.tools, [computerId]: { ...chosenTools(settings, computerId), ...change } };
  await Promise.all([known || call('settings.set', { computerId }), saveChatSettings({ tools })]);
}
