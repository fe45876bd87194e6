import { create } from 'zustand';
import { coded } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import type { ChatMarks } from '#shared/chat/agents';
import type { ChatHead } from '#shared/chat/schema';
import { UNTITLED } from '#shared/chat/title';
import type { OrganiseChange, OrganiseStep, SelectionSummary } from '#shared/ipc/organise';
import { notify } from '../ui/Toasts';
import { call } from './api';
import { showDialog } from './layout';
import { isTemporary, openChatNow } from './open-chat';
import { shownAtOnce } from './under-way';
import { ifSlowSay, offerUndo } from './undo';
import { useAnswer } from './use-answer';

/** A chat to act on. Of a large selection, only the ids are known. */
export interface Target {
  id: string;
  title?: string;
}

export const idsOf = (chats: Target[]): string[] => chats.map(({ id }) => id);

/** A lone chat by its title, and several by how many were affected. */
export function nameOf(chats: Target[], count = chats.length): string {
  const title = chats.length === 1 ? chats[0]?.title : undefined;
  return title === undefined ? plural(count, 'chat') : `“${title || UNTITLED}”`;
}

export async function organise(chats: Target[], change: OrganiseChange): Promise<void> {
  const ids = idsOf(chats);
  const undo = await shownAtOnce(ids, change, () => take([{ ids, change }]));
  const changed = undo.flatMap((step) => step.ids);
  if (changed.length === 0) return;
  offerUndo(describe(change, nameOf(chats, changed.length)), () => take(undo));
}

async function take(steps: OrganiseStep[]): Promise<OrganiseStep[]> {
  const { undo, failures } = await ifSlowSay('Changing the chats…', call('chats.organise', steps));
  if (failures.length > 0)
    notify(`${plural(failures.length, 'chat')} could not be changed. ${failures[0]}`, { isError: true });
  return undo;
}

function describe(change: OrganiseChange, chats: string): string {
  if ('project' in change)
    return change.project ? `Moved ${chats} to “${change.project}”` : `Removed the project from ${chats}`;
  if ('tag' in change)
    return change.on
      ? `Added the tag “${change.tag}” to ${chats}`
      : `Removed the tag “${change.tag}” from ${chats}`;
  const [on, off] = {
    pinned: [`Pinned ${chats}`, `Unpinned ${chats}`],
    archived: [`Archived ${chats}`, `Took ${chats} out of the archive`],
    private: [`Made ${chats} private`, `Removed the private mark from ${chats}`],
  }[change.mark] as [string, string];
  return change.on ? on : off;
}

/** The chats that the tags or project dialog is about. */
export const useLabelling = create<{ chats: Target[] }>(() => ({ chats: [] }));

export function chooseLabels(dialog: 'tags' | 'project', chats: Target[]): void {
  useLabelling.setState({ chats });
  showDialog(dialog);
}

function savedOpenChat(): ChatHead | undefined {
  if (isTemporary()) throw coded('temporaryUnsaved');
  return openChatNow().view?.head;
}

export async function toggleOpenChat(mark: keyof ChatMarks): Promise<void> {
  const head = savedOpenChat();
  if (head) await organise([head], { mark, on: !head[mark] });
}

export function labelOpenChat(dialog: 'tags' | 'project'): void {
  const head = savedOpenChat();
  if (head) chooseLabels(dialog, [head]);
}

export function useSummary(chats: Target[]): SelectionSummary | undefined {
  return useAnswer('chats.summary', { ids: idsOf(chats) }, 'library.changed');
}
