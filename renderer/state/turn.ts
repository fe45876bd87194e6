import type { ModelChoice } from '#shared/chat/schema';
import type { Prompt } from '#shared/ipc/replies';
import { modelKey } from '#shared/models/model';
import { notify } from '../ui/Toasts';
import { call } from './api';
import { chatSettings, chatSettingsSaved } from './chat-model';
import { showVersions } from './compare';
import { focusComposer, useLayout } from './layout';
import { followedIn, isReplying, useLiveReplies } from './live-replies';
import { defaultModel } from './models';
import { focusSaved } from './move-focus';
import type { ChatState, OpenChat } from './open-chat';
import { openChatNow, openDraftOwner, opened, projectOf } from './open-chat';

/** The chat's own model, which is how its text stays with the provider chosen for it. */
export function chosenModel(chat = openChatNow()): ModelChoice | undefined {
  return chatSettings(chat)?.model;
}

interface Sending extends Partial<Pick<Prompt, 'files' | 'replaces' | 'withoutImages' | 'temporary'>> {
  /** To answer side by side. The chat follows its own model if that is among them, and otherwise the first. */
  models?: ModelChoice[];
}

async function modelFor(chat: OpenChat): Promise<ModelChoice> {
  const project = projectOf(chat);
  const own = chosenModel(chat) ?? (project ? (await call('project.find', { project }))?.model : undefined);
  return own ?? defaultModel();
}

/** Resolves to its chat once the prompt is safely on disk, and rejects if nothing was sent. */
export async function sendPrompt(
  text: string,
  { models = [], ...more }: Sending = {},
  from = opened(),
): Promise<string> {
  await Promise.all([focusSaved(), chatSettingsSaved()]);
  const open = from.getState();
  const { view, newSettings, newProject: project } = open;
  const own = chosenModel(open);
  const followed = models.find((each) => own && modelKey(each) === modelKey(own)) ?? models[0];
  const alongside = models.filter((each) => each !== followed);
  const settings = { ...(!view && newSettings), model: followed ?? (await modelFor(open)) };
  const draft = openDraftOwner(open).key;
  const { chat, prompt } = await call('reply.send', {
    chat: view?.head.id,
    draft,
    text,
    settings,
    project,
    alongside,
    ...more,
  });
  // Whoever has gone elsewhere meanwhile finds the answers as versions.
  if (followed && from === opened() && !useLayout.getState().dialog) showVersions({ chat, parent: prompt });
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
    const settings = { model: model ?? (await modelFor(from.getState())) };
    const hasBegun = await call('reply.retry', { chat, prompt, settings });
    if (hasBegun && from === opened()) focusComposer();
  } finally {
    answering.delete(chat);
  }
}

/** As far as it has come, if it is still being written. */
export async function copyLastAnswer(): Promise<void> {
  const { view } = openChatNow();
  if (!view) return;
  const { id } = view.head;
  const start = view.outline.messages.findLastIndex(({ role }) => role === 'assistant');
  const live = followedIn(useLiveReplies.getState(), id);
  const [answer] = live
    ? [live.message]
    : await call('chat.messages', { id, start: Math.max(0, start), end: start + 1 });
  if (answer?.content) await navigator.clipboard.writeText(answer.content);
  notify(answer?.content ? 'Copied the answer' : 'There is no answer to copy yet');
}

export async function stopReply(): Promise<void> {
  const chat = openChatNow().view?.head.id;
  if (chat) await call('reply.stop', { chat });
}
