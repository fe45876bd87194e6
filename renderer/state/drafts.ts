// All that is typed for a chat and not yet sent or saved lives here, under the chat's key. No component
// holds any of it, so it outlasts scrolling, switching and, unless the chat is temporary, quitting.
import { omit } from 'es-toolkit';
import { create } from 'zustand';
import { type Draft, EMPTY_DRAFT, type TextEdit, type UnsentPrompt } from '#shared/chat/draft';
import { sourceOf } from '#shared/chat/excerpts';
import { parseSlash } from '#shared/slash';
import { call } from './api';

export const useDrafts = create<Record<string, Draft>>(() => ({}));

/** By draft key, the prompt that has left the message box and is not in its chat yet. */
export const useSending = create<Record<string, UnsentPrompt | undefined>>(() => ({}));

/** Whose draft it is. A temporary chat's never reaches the disk. */
export interface DraftOwner {
  key: string;
  isTemporary: boolean;
}

export const draftOf = ({ key }: DraftOwner): Draft => useDrafts.getState()[key] ?? EMPTY_DRAFT;
export const isSending = ({ key }: DraftOwner): boolean => useSending.getState()[key] !== undefined;

export const hasContent = ({ text, files }: UnsentPrompt): boolean => text.trim() !== '' || files.length > 0;

/** Whether it holds anything that was typed or attached. */
export function isStarted(draft: Draft): boolean {
  const { setAside, edits, settings } = draft;
  return hasContent(draft) || setAside.length + Object.keys(edits).length > 0 || Boolean(settings.system);
}

export function setDraft(owner: DraftOwner, change: Partial<Draft>): void {
  const { key, isTemporary } = owner;
  useDrafts.setState({ [key]: { ...draftOf(owner), ...change } });
  // A command may have erased a chat unannounced.
  if (change.files || change.setAside) void dropErased(owner);
  if (isTemporary) return;
  const saved = { ...change };
  // Whoever types on after /temp means that to stay off the disk too.
  if (parseSlash(change.text ?? '')?.id === 'temporary-chat') saved.text = '';
  // If the app ends before the prompt is in its chat, the next start finds it here.
  const sending = useSending.getState()[key];
  if (change.setAside && sending) saved.setAside = [...change.setAside, sending];
  void call('draft.set', { key, change: saved });
}

/** Erasing reaches the saved draft, but the page would save its own copy over that. */
export async function dropErased(owner: DraftOwner): Promise<void> {
  const held = [draftOf(owner), ...draftOf(owner).setAside].flatMap(({ files }) => files);
  const ids = held.flatMap((file) => sourceOf(file)?.chat ?? []);
  const erased = ids.length > 0 ? await call('draft.erased', { ids }) : [];
  if (erased.length === 0) return;
  const kept = ({ text, files }: UnsentPrompt): UnsentPrompt => ({
    text,
    files: files.filter((file) => !erased.includes(sourceOf(file)?.chat ?? '')),
  });
  const draft = draftOf(owner);
  setDraft(owner, { files: kept(draft).files, setAside: draft.setAside.map(kept).filter(hasContent) });
}

export function setSending(owner: DraftOwner, prompt: UnsentPrompt | undefined): void {
  useSending.setState({ [owner.key]: prompt });
  setDraft(owner, { setAside: draftOf(owner).setAside });
}

/** Without an `edit`, ends the one of that name. */
export function setEdit(owner: DraftOwner, name: string, edit?: TextEdit): void {
  const { edits } = draftOf(owner);
  setDraft(owner, { edits: edit ? { ...edits, [name]: edit } : omit(edits, [name]) });
}

/** Puts a prompt in the message box. What was there is set aside, so two prompts never run together. */
export function putInBox(owner: DraftOwner, prompt: UnsentPrompt): void {
  const { text, files, setAside } = draftOf(owner);
  const kept = [...setAside, { text, files }].filter((each) => each !== prompt && hasContent(each));
  setDraft(owner, { text: prompt.text, files: prompt.files, setAside: kept });
}

/** Takes in a draft from another chat or window, and loses nothing of its own. */
export function addDraft(owner: DraftOwner, added: Draft): void {
  const own = draftOf(owner);
  setDraft(owner, {
    setAside: [...own.setAside, ...added.setAside],
    edits: { ...own.edits, ...added.edits },
    settings: { ...own.settings, ...added.settings },
  });
  if (hasContent(added)) putInBox(owner, added);
}

export function takeDraft(owner: DraftOwner): Draft {
  const taken = draftOf(owner);
  setDraft(owner, EMPTY_DRAFT);
  return taken;
}

/** On every visit, because the other window may have changed it. */
export async function loadDraft(owner: DraftOwner): Promise<void> {
  if (owner.isTemporary || isSending(owner)) return dropErased(owner);
  const before = draftOf(owner);
  const saved = await call('draft.get', { key: owner.key });
  if (draftOf(owner) === before) useDrafts.setState({ [owner.key]: saved });
}

/** Why the last prompt, command or files were refused, by draft key. It shows in that chat's composer. */
export const useProblems = create<Record<string, string[] | undefined>>(() => ({}));

export const addProblem = (key: string, text: string): void =>
  useProblems.setState((all) => ({ [key]: [...(all[key] ?? []), text] }));

export const dropProblem = (key: string, text: string): void =>
  useProblems.setState((all) => ({ [key]: all[key]?.filter((each) => each !== text) }));

export const clearProblems = (key: string): void => useProblems.setState({ [key]: undefined });
