// Asking one's history: the passages are chosen in a dialog, and the answer is an ordinary new chat.
import { create } from 'zustand';
import type { Excerpt } from '#shared/chat/excerpts';
import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import { call } from './api';
import { draftOf, setDraft } from './drafts';
import { closeDialog } from './layout';
import { isTemporary, openChat, openChatNow, openDraftOwner } from './open-chat';
import { rememberPrompt } from './prompts';

/** The question may hold search operators. Undefined while the dialog is closed. */
export const useAsking = create<{ question?: string }>(() => ({}));

/** Without a question, it takes what is in the message box. */
export function askHistory(question: string): void {
  closeDialog();
  useAsking.setState({ question: question || draftOf(openDraftOwner()).text });
}

export const stopAsking = (): void => useAsking.setState({ question: undefined });

/** What was set for a chat that has not begun holds for the answer's. */
export function answerChat(model?: ModelChoice): { settings: ChatSettings; project?: string } {
  const { view, newSettings, newProject } = openChatNow();
  return { settings: { ...(!view && newSettings), model }, project: newProject };
}

export async function answerFrom(text: string, files: Excerpt[], model: ModelChoice): Promise<void> {
  const owner = openDraftOwner();
  const prompt = { draft: owner.key, text, files, ...answerChat(model), temporary: isTemporary() };
  const { chat } = await call('reply.send', prompt);
  void rememberPrompt(text, { ...owner, key: chat });
  if (draftOf(owner).text.trim() === text) setDraft(owner, { text: '' });
  stopAsking();
  await openChat({ chat });
}
