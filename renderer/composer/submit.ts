import type { Draft } from '#shared/ipc/composer';
import { parseSlash, type SlashCall } from '#shared/slash';
import { errorMessage } from '#shared/text';
import { canRun, runCommand, WINDOW_COMMANDS } from '../app/commands';
import { useLiveReplies } from '../chat/live-replies';
import { useOpenChat } from '../chat/open-chat';
import { sendPrompt } from '../chat/turn';
import { useReading } from './attachments/attach';
import {
  type DraftOwner,
  draftOf,
  joinDrafts,
  moveDraft,
  openDraftOwner,
  sending,
  setDraft,
  showDraft,
} from './drafts';
import { rememberPrompt } from './history/prompts';
import { closeOutput } from './output/output';
import { addProblem, clearProblems } from './problem';

/**
 * Runs a slash command or sends a prompt. `recalled` is a text from the history that stands in front of the
 * draft's own. Returns false if it was not taken, which leaves the composer as it is.
 */
export function submit(recalled?: string): boolean {
  const owner = openDraftOwner();
  const { text: typed, files } = draftOf(owner);
  const text = recalled ?? typed;
  const rest = { text: recalled === undefined ? '' : typed };
  const command = parseSlash(text);
  if (command) {
    clearProblems();
    const refusal = refusalOf(command);
    if (refusal) addProblem(refusal);
    if (refusal) return false;
    setDraft(owner, rest);
    void run(command, text, owner);
    return true;
  }
  const isBusy = sending.has(owner.key) || owner.key in useLiveReplies.getState();
  if (isBusy || (!text.trim() && files.length === 0)) return false;
  clearProblems();
  if (useReading.getState().some(({ key }) => key === owner.key)) {
    addProblem('Not sent. An attachment is still being read.');
    return false;
  }
  // The draft stays on disk until the prompt is there.
  showDraft(owner, { ...rest, files: [] });
  void send({ text, files }, owner);
  return true;
}

function refusalOf({ id, name, problem }: SlashCall): string | undefined {
  if (!WINDOW_COMMANDS.includes(id)) return `/${name} works in the main window.`;
  return canRun(id)
    ? problem
    : `/${name} needs a chat that has ${useOpenChat.getState().view ? 'been saved' : 'started'}.`;
}

async function run({ id, argument }: SlashCall, text: string, owner: DraftOwner): Promise<void> {
  void rememberPrompt(text, owner);
  try {
    await runCommand(id, argument);
  } catch (error) {
    addProblem(errorMessage(error));
  }
}

async function send(prompt: Draft, owner: DraftOwner): Promise<void> {
  const { view, visit } = useOpenChat.getState();
  sending.add(owner.key);
  closeOutput();
  try {
    await sendPrompt(prompt.text, { files: prompt.files, temporary: owner.isTemporary });
    void rememberPrompt(prompt.text, owner);
    // Whatever was typed while a new chat was being created belongs to it.
    const isCreated = !view && useOpenChat.getState().visit === visit + 1;
    if (isCreated && openDraftOwner().isTemporary === owner.isTemporary) moveDraft(owner, openDraftOwner());
    else setDraft(owner, draftOf(owner));
  } catch (error) {
    setDraft(owner, joinDrafts(prompt, draftOf(owner)));
    addProblem(`Not sent. ${errorMessage(error)}`);
  }
  sending.delete(owner.key);
}
