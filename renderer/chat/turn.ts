import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import type { Prompt } from '#shared/ipc/replies';
import { call } from '../api';
import { focusSaved } from '../focus/move-focus';
import { defaultModel } from '../settings/models';
import { openChat, useOpenChat } from './open-chat';

/** The chat's own model, which is how its text stays with the provider chosen for it. */
export function chosenModel({ view, newSettings } = useOpenChat.getState()): ModelChoice | undefined {
  return view ? view.head.settings?.model : newSettings.model;
}

async function turnSettings(): Promise<ChatSettings> {
  const { view, newSettings } = useOpenChat.getState();
  return { ...(!view && newSettings), model: chosenModel() ?? (await defaultModel()) };
}

/** Resolves once the prompt is safely on disk. */
export async function sendPrompt(
  text: string,
  more: Partial<Pick<Prompt, 'files' | 'replaces' | 'temporary'>> = {},
): Promise<void> {
  const { view, visit } = useOpenChat.getState();
  const settings = await turnSettings();
  await focusSaved();
  const { chat } = await call('reply.send', { chat: view?.head.id, text, settings, ...more });
  if (!view && useOpenChat.getState().visit === visit) await openChat({ chat });
}

export async function answerAgain(prompt: string, model?: ModelChoice): Promise<void> {
  const chat = useOpenChat.getState().view?.head.id;
  if (chat) await call('reply.retry', { chat, prompt, settings: model ? { model } : await turnSettings() });
}

export async function stopReply(): Promise<void> {
  const chat = useOpenChat.getState().view?.head.id;
  if (chat) await call('reply.stop', { chat });
}
