import type { ModelChoice } from '#shared/chat/schema';
import type { Prompt } from '#shared/ipc/replies';
import { call } from './api';
import { chatSettings, chatSettingsSaved } from './chat-model';
import { focusComposer } from './layout';
import { isReplying } from './live-replies';
import { defaultModel } from './models';
import { focusSaved } from './move-focus';
import type { ChatState } from './open-chat';
import { openChatNow, openDraftOwner, opened } from './open-chat';

/** The chat's own model, which is how its text stays with the provider chosen for it. */
export function chosenModel(chat = openChatNow()): ModelChoice | undefined {
  return chatSettings(chat)?.model;
}

/** Resolves to its chat once the prompt is safely on disk, and rejects if nothing was sent. */
export async function sendPrompt(
  text: string,
  more: Partial<Pick<Prompt, 'files' | 'replaces' | 'withoutImages' | 'temporary'>> = {},
  from = opened(),
): Promise<string> {
  await Promise.all([focusSaved(), chatSettingsSaved()]);
  const open = from.getState();
  const { view, newSettings } = open;
  const settings = { ...(!view && newSettings), model: chosenModel(open) ?? (await defaultModel()) };
  const draft = openDraftOwner(open).key;
  const { chat } = await call('reply.send', { chat: view?.head.id, draft, text, settings, ...more });
  return chat;
}

/** The chats in which another answer has been asked for, and has not begun. */
const answering = new Set<string>();

/** A reply under way is stopped first, and kept as a version. */
export async function answerAgain(from: ChatState, prompt: string, model?: ModelChoice): Promise<void> {
  const chat = from.getState().view?.head.id;
  if (!chat || answering.has(chat)) return;
  answering.add(chat);
  try {
    await Promise.all([focusSaved(), chatSettingsSaved()]);
    if (isReplying(chat)) await call('reply.stop', { chat });
    const settings = { model: model ?? chosenModel(from.getState()) ?? (await defaultModel()) };
    const hasBegun = await call('reply.retry', { chat, prompt, settings });
    if (hasBegun && from === opened()) focusComposer();
  } finally {
    answering.delete(chat);
  }
}

export async function stopReply(): Promise<void> {
  const chat = openChatNow().view?.head.id;
  if (chat) await call('reply.stop', { chat });
}
