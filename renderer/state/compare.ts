// Several models' answers to one prompt. They are ordinary versions, so nothing here outlives the dialogs.

import { create } from 'zustand';
import type { ModelChoice } from '#shared/chat/schema';
import type { Version } from '#shared/chat-versions';
import { call } from './api';
import { closeDialog, showDialog } from './layout';
import { replyIn, useLiveReplies } from './live-replies';
import { focusSaved } from './move-focus';
import { openChatNow, refreshChat } from './open-chat';
import { useSettings } from './settings';

/** Where versions part: they all follow `parent`. */
export interface Parting {
  chat: string;
  parent: string | null;
}

interface Comparison {
  /** The earlier prompt that models are being chosen for. Without one, it is the draft. */
  past?: { chat: string; prompt: string };
  parting?: Parting;
  /** Those last compared, which are offered again. */
  models: ModelChoice[];
}

export const useComparison = create<Comparison>(() => ({ models: [] }));

export function showVersions(parting: Parting): void {
  useComparison.setState({ parting });
  showDialog('versions');
}

export function chooseModelsFor(past?: Comparison['past']): void {
  useComparison.setState({ past });
  showDialog(useSettings.getState().providers?.length ? 'compare' : 'settings');
}

/** The /compare command. While a comparison is being written, it goes back to that. */
export function compare(): void {
  const reply = replyIn(useLiveReplies.getState(), openChatNow().view?.head.id);
  if (reply?.place) showVersions({ chat: reply.chat, parent: reply.message.parent });
  else chooseModelsFor();
}

export async function tryOnPast(
  past: { chat: string; prompt: string },
  models: ModelChoice[],
): Promise<void> {
  await focusSaved();
  await call('reply.try', { ...past, models });
  showVersions({ chat: past.chat, parent: past.prompt });
}

/** Replies that are still being written are stopped, and kept as far as they came. */
export async function continueWith(chat: string, { id: message, messages }: Version): Promise<void> {
  const { provider, model } = messages.findLast((each) => each.model) ?? {};
  // An imported reply, or another computer's, may name a model that cannot be asked from here.
  const isSetUp = useSettings.getState().providers?.some(({ id }) => id === provider);
  await call('reply.choose', {
    chat,
    message,
    ...(isSetUp && provider && model && { model: { provider, model } }),
  });
  await refreshChat();
  closeDialog();
}
