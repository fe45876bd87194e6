import { isEqual } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import type { UnsentPrompt } from '#shared/chat/draft';
import { CHAT_ID } from '#shared/chat/id';
import type { ModelChoice } from '#shared/chat/schema';
import { promptCalledBy } from '#shared/saved-prompts';
import { parseSlash, type SlashCall } from '#shared/slash';
import { notify, notifyFailure } from '../ui/Toasts';
import { useReading } from './attach';
import { saveChatSettings } from './chat-model';
import { canRun, runCommand, WINDOW_COMMANDS } from './commands';
import {
  addDraft,
  addProblem,
  clearProblems,
  type DraftOwner,
  draftOf,
  hasContent,
  isSending,
  isStarted,
  putInBox,
  setDraft,
  setSending,
  takeDraft,
} from './drafts';
import { closeOutput } from './layout';
import { isReplying } from './live-replies';
import { type OpenChat, openChat, openChatNow, openDraftOwner, setNewSettings } from './open-chat';
import { rememberPrompt } from './prompts';
import { startSavedPrompt, useSavedPrompts } from './saved-prompts';
import { sendPrompt } from './turn';

export const BUSY = 'Not sent yet: the last prompt has not been answered. Wait for the reply, or stop it.';

/**
 * Runs a slash command or sends a prompt. `recalled` is a text from the history that stands in front of the
 * draft's own. Returns false if it was not taken, which leaves the composer as it is.
 */
export function submit(recalled?: string): boolean {
  const owner = openDraftOwner();
  const text = recalled ?? draftOf(owner).text;
  const command = parseSlash(text);
  const saved = recalled === undefined && promptCalledBy(text, useSavedPrompts.getState().prompts);
  // The longer name is the one that was meant, as with a prompt called "new idea".
  if (saved && saved.prompt.name.length > (command?.name.length ?? 0)) {
    startSavedPrompt(owner, saved.prompt, saved.rest);
    return true;
  }
  if (command) {
    clearProblems(owner.key);
    const refusal = refusalOf(command);
    if (refusal) addProblem(owner.key, refusal);
    if (refusal) return false;
    if (recalled === undefined) setDraft(owner, { text: '' });
    void run(command, text, owner);
    return true;
  }
  return sendDraft([], recalled);
}

/** Sends the draft as a prompt: to the chat's model, or to several side by side. False if it was not taken. */
export function sendDraft(models: ModelChoice[], recalled?: string): boolean {
  const owner = openDraftOwner();
  const { text: typed, files } = draftOf(owner);
  const text = recalled ?? typed;
  if (!hasContent({ text, files })) return false;
  clearProblems(owner.key);
  const obstacle = obstacleFor(owner);
  if (obstacle) addProblem(owner.key, obstacle);
  if (obstacle) return false;
  setDraft(owner, { text: recalled === undefined ? '' : typed, files: [] });
  void send({ text, files }, owner, models);
  return true;
}

function obstacleFor(owner: DraftOwner): string | undefined {
  if (isSending(owner) || isReplying(owner.key)) return BUSY;
  const isReading = useReading.getState().some(({ key }) => key === owner.key);
  return isReading ? 'Not sent. An attachment is still being read.' : undefined;
}

function refusalOf({ id, name, problem }: SlashCall): string | undefined {
  if (!WINDOW_COMMANDS.includes(id)) return `/${name} works in the main window.`;
  return canRun(id)
    ? problem
    : `/${name} needs a chat that has ${openChatNow().view ? 'been saved' : 'started'}.`;
}

async function run({ id, argument }: SlashCall, text: string, owner: DraftOwner): Promise<void> {
  void rememberPrompt(text, owner);
  try {
    await runCommand(id, argument);
  } catch (error) {
    addProblem(owner.key, errorMessage(error));
  }
}

async function send(prompt: UnsentPrompt, owner: DraftOwner, models: ModelChoice[]): Promise<void> {
  const asked = openChatNow();
  setSending(owner, prompt);
  closeOutput();
  try {
    const chat = await sendPrompt(prompt.text, { files: prompt.files, temporary: owner.isTemporary, models });
    void rememberPrompt(prompt.text, owner);
    // The prompt is in its chat, so a failure to show that must not be taken for a failure to send.
    if (!asked.view) await goOnIn(chat, owner, asked).catch(notifyFailure);
  } catch (error) {
    giveBack(prompt, owner, errorMessage(error));
  }
  setSending(owner, undefined);
}

/** After a first prompt, which has made the chat. */
async function goOnIn(chat: string, owner: DraftOwner, { visit, newSettings }: OpenChat): Promise<void> {
  if (openChatNow().visit === visit) await openChat({ chat });
  const isShown = openDraftOwner().key === chat;
  // Whatever was typed or switched while the chat was being made belongs to it.
  if (isShown) {
    const draft = takeDraft(owner);
    addDraft(openDraftOwner(), { ...draft, settings: {} });
    if (!isEqual(draft.settings, newSettings)) await saveChatSettings(draft.settings);
  } else if (!isStarted({ ...draftOf(owner), settings: {} })) setNewSettings(owner, {});
  if (!isShown && owner.isTemporary)
    notify('Closed the temporary chat', { undo: () => openChat({ chat }), stays: true });
}

function giveBack(prompt: UnsentPrompt, owner: DraftOwner, reason: string): void {
  const draft = draftOf(owner);
  if (hasContent(draft)) setDraft(owner, { setAside: [...draft.setAside, prompt] });
  else putInBox(owner, prompt);
  clearProblems(owner.key);
  addProblem(owner.key, `Not sent. ${reason}`);
  // A saved chat's row in the list says so, but a new one has no row.
  if (openDraftOwner().key !== owner.key && !CHAT_ID.test(owner.key))
    notify(`The new chat’s prompt was not sent, and is waiting there. ${reason}`, { isError: true });
}
