import { create } from 'zustand';
import type { DraftFile } from '#shared/chat/draft';
import { filledIn, type ListedPrompt, type PromptChange, variablesIn } from '#shared/saved-prompts';
import { call } from './api';
import { addProblem, clearProblems, type DraftOwner, draftOf, setDraft } from './drafts';
import { showDialog } from './layout';
import { useLibraryStatus } from './news';

/** A saved prompt on its way to the message box. */
export interface Filling {
  owner: DraftOwner;
  text: string;
  values: Map<string, string>;
  /** The selection or clipboard, if the user has taken it. */
  taken?: DraftFile;
}

interface SavedPrompts {
  prompts: ListedPrompt[];
  /** While the user is asked for its variables. */
  filling?: Filling;
  /** The text that the dialog starts a new prompt with. */
  proposed: string;
}

export const useSavedPrompts = create<SavedPrompts>(() => ({ prompts: [], proposed: '' }));

/** What quick-ask names the text that it was given. */
export const TAKEN_NAMES = { selection: 'Selection.txt', clipboard: 'Clipboard.txt' };
const FOR_TAKEN_TEXT = /^(selection|clipboard|text|content|input)$/i;

/** An editor, sync or the other window may have changed them. */
export async function loadSavedPrompts(): Promise<void> {
  if (!useLibraryStatus.getState().problem)
    useSavedPrompts.setState({ prompts: await call('savedPrompts.list') });
}

export async function changeSavedPrompt(change: PromptChange): Promise<void> {
  await call('savedPrompts.change', change).finally(loadSavedPrompts);
}

export function showSavedPrompts(proposed = ''): void {
  useSavedPrompts.setState({ proposed });
  showDialog('prompts');
}

/**
 * Puts a saved prompt in the message box, where the user sees it before sending. `rest`, which was typed after
 * its name, is its first variable, or else follows it.
 */
export function startSavedPrompt(owner: DraftOwner, { text, problem }: ListedPrompt, rest = ''): void {
  clearProblems(owner.key);
  if (problem) {
    addProblem(owner.key, problem);
    return;
  }
  const taken = draftOf(owner).files.findLast(({ name }) => Object.values(TAKEN_NAMES).includes(name));
  const variables = variablesIn(text);
  const values = new Map<string, string>();
  for (const name of variables) if (taken?.text && FOR_TAKEN_TEXT.test(name)) values.set(name, taken.text);
  const isUnused = values.size === 0;
  const open = variables.filter((name) => !values.has(name));
  const first = rest ? open.shift() : undefined;
  if (first) values.set(first, rest);
  // The taken text is only suggested for a variable that does not ask for it by name.
  const only = open.length === 1 && open[0];
  if (only && isUnused && taken?.text) values.set(only, taken.text);

  const filling = { owner, text, values, taken };
  if (open.length > 0) useSavedPrompts.setState({ filling });
  else finishFilling(filling, first ? '' : rest);
}

export function finishFilling({ owner, text, values, taken }: Filling, after = ''): void {
  const isInText = [...values.values()].some((value) => value === taken?.text);
  setDraft(owner, {
    text: [filledIn(text, values), after].filter(Boolean).join('\n\n'),
    ...(isInText && { files: draftOf(owner).files.filter((file) => file !== taken) }),
  });
  useSavedPrompts.setState({ filling: undefined });
}
