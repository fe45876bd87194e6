import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import { call } from './api';
import { changeSettings, openChatNow, projectOf, refreshChat, useChat } from './open-chat';
import { useProject } from './projects';
import { useSettings } from './settings';

/** The open chat's settings, or those that a new one will start with. */
export function chatSettings({ view, newSettings } = openChatNow()): ChatSettings | undefined {
  return view ? view.head.settings : newSettings;
}

let saving: Promise<unknown> = Promise.resolve();

export async function saveChatSettings(settings: ChatSettings): Promise<void> {
  const saved = changeSettings(settings).then(() => refreshChat());
  saving = Promise.allSettled([saving, saved]);
  // `saved` counts as handled now. This function's own promise does not, so a failure is shown.
  await saved;
}

/** For the open chat, and for new ones. */
export async function chooseModel(model: ModelChoice): Promise<void> {
  await Promise.all([saveChatSettings({ model }), call('settings.set', { defaultModel: model })]);
}

/** A prompt waits for this, or it could go to the model that the user has just left. */
export const chatSettingsSaved = (): Promise<unknown> => saving;

/** The model that the next prompt would go to. */
export function useChatModel(): ModelChoice | undefined {
  const chosen = useChat((chat) => chatSettings(chat)?.model);
  const usual = useSettings(({ settings, providers }) =>
    providers?.some(({ id }) => id === settings?.defaultModel?.provider) ? settings?.defaultModel : undefined,
  );
  const ofProject = useProject(useChat(projectOf))?.model;
  return chosen ?? ofProject ?? usual;
}
