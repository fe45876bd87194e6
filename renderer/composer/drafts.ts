import { create } from 'zustand';
import type { Draft } from '#shared/ipc/composer';
import { parseSlash } from '#shared/slash';
import { call } from '../api';
import { isQuickAsk } from '../app/window-kind';
import { isTemporary, useOpenChat } from '../chat/open-chat';

export const EMPTY_DRAFT: Draft = { text: '', files: [] };

/** What is typed or attached and not sent. */
export const useDrafts = create<Record<string, Draft>>(() => ({}));

/** The keys of the drafts whose prompt is on its way. Their copy on disk still holds it. */
export const sending = new Set<string>();

/** Whose draft it is. A temporary chat's never leaves this page. */
export interface DraftOwner {
  key: string;
  isTemporary: boolean;
}

export function openDraftOwner(open = useOpenChat.getState()): DraftOwner {
  const newChat = open.startsTemporary ? `temporary-${open.visit}` : isQuickAsk ? 'quick-ask' : 'new';
  return { key: open.view?.head.id ?? newChat, isTemporary: isTemporary(open) };
}

export const draftOf = ({ key }: DraftOwner): Draft => useDrafts.getState()[key] ?? EMPTY_DRAFT;

/** Changes what is shown, and leaves the copy on disk as it is. */
export function showDraft(owner: DraftOwner, change: Partial<Draft>): void {
  useDrafts.setState({ [owner.key]: { ...draftOf(owner), ...change } });
}

export function setDraft(owner: DraftOwner, change: Partial<Draft>): void {
  showDraft(owner, change);
  if (owner.isTemporary) return;
  // Whoever types on after /temp means that to stay off the disk too.
  const isPrivate = parseSlash(change.text ?? '')?.id === 'temporary-chat';
  void call('draft.set', { key: owner.key, change: isPrivate ? { ...change, text: '' } : change });
}

export function joinDrafts(first: Draft, second: Draft): Draft {
  return { text: first.text + second.text, files: [...first.files, ...second.files] };
}

export function moveDraft(from: DraftOwner, to: DraftOwner): void {
  const moved = draftOf(from);
  setDraft(from, EMPTY_DRAFT);
  setDraft(to, joinDrafts(draftOf(to), moved));
}

/** On every visit, because the other window may have changed it. */
export async function loadDraft(owner: DraftOwner): Promise<void> {
  if (owner.isTemporary || sending.has(owner.key)) return;
  const before = useDrafts.getState()[owner.key];
  const saved = await call('draft.get', { key: owner.key });
  const now = useDrafts.getState()[owner.key];
  if (now === before) showDraft(owner, saved);
  // Typing began before the answer came.
  else if (now && !before) setDraft(owner, joinDrafts(saved, now));
}
