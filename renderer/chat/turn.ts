import type { ModelChoice } from '#shared/chat/schema';
import type { Prompt } from '#shared/ipc/replies';
import { call } from '../api';
import { draftTokens } from '../composer/draft-tokens';
import { focusComposer } from '../composer/focus-composer';
import { focusSaved } from '../focus/move-focus';
import { defaultModel } from '../settings/models';
import { approveRequest } from './approve-request';
import { chatSettings, chatSettingsSaved } from './chat-model';
import { useLiveReplies } from './live-replies';
import { useOpenChat } from './open-chat';

/** The chat's own model, which is how its text stays with the provider chosen for it. */
export function chosenModel(chat = useOpenChat.getState()): ModelChoice | undefined {
  return chatSettings(chat)?.model;
}

/** The open chat, once changes to its focus and settings have been saved. */
async function settledChat(): Promise<ReturnType<typeof useOpenChat.getState>> {
  const asked = useOpenChat.getState();
  await Promise.all([focusSaved(), chatSettingsSaved()]);
  const settled = useOpenChat.getState();
  return settled.visit === asked.visit ? settled : asked;
}

/** Resolves to its chat once the prompt is safely on disk, and rejects if nothing was sent. */
export async function sendPrompt(
  text: string,
  more: Partial<Pick<Prompt, 'files' | 'replaces' | 'withoutImages' | 'temporary'>> = {},
): Promise<string> {
  const open = await settledChat();
  const { view, newSettings } = open;
  const settings = { ...(!view && newSettings), model: chosenModel(open) ?? (await defaultModel()) };
  const size = draftTokens(text, more.files);
  if (!(await approveRequest({ open, model: settings.model, at: more.replaces, promptTokens: size })))
    throw new Error('To make it cheaper, drag the history slider to the right or choose another model.');
  const { chat } = await call('reply.send', { chat: view?.head.id, text, settings, ...more });
  return chat;
}

/** The chats in which another answer has been asked for, and has not begun. */
const answering = new Set<string>();

/** A reply under way is stopped first, and kept as a version. */
export async function answerAgain(prompt: string, model?: ModelChoice): Promise<void> {
  const chat = useOpenChat.getState().view?.head.id;
  if (!chat || answering.has(chat)) return;
  answering.add(chat);
  try {
    const open = await settledChat();
    if (chat in useLiveReplies.getState()) await call('reply.stop', { chat });
    const settings = { model: model ?? chosenModel(open) ?? (await defaultModel()) };
    const promptTokens = open.view?.outline.messages.find(({ id }) => id === prompt)?.tokens ?? 0;
    if (!(await approveRequest({ open, model: settings.model, at: prompt, promptTokens }))) return;
    if (useOpenChat.getState().visit === open.visit) focusComposer();
    await call('reply.retry', { chat, prompt, settings });
  } finally {
    answering.delete(chat);
  }
}

export async function stopReply(): Promise<void> {
  const chat = useOpenChat.getState().view?.head.id;
  if (chat) await call('reply.stop', { chat });
}
