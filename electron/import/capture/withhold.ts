// A session that should not have been saved may be in the library all the same: an earlier version let it
// through, or it came in a backup, or it said "private chat" only after a command had had its reply.
import { attempt } from 'es-toolkit';
import { CODING_AGENTS } from '#shared/chat/agents';
import { applyEdit } from '#shared/chat/edit';
import type { Chat } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import type { Problem } from '#shared/import-report';
import { errorMessage } from '#shared/text';
import { opensPrivately } from '../../formats/agents/session';
import { batchesOf } from '../../library/batches';
import { loadChat } from '../../library/index-files';
import type { Library } from '../../library/library';
import { writeChanges } from '../../library/save';
import { listChats } from '../../search/list';
import { READER_VERSION } from '../mend';
import type { Ledger } from './ledger';

export function hasPrivateOpening(chat: Chat): boolean {
  return [chat.messages, activePath(chat)].some((messages) =>
    opensPrivately(messages.map(({ role, content }) => ({ role, text: content }))),
  );
}

/** Marks a chat private, unless the user has said that it is not. */
function madePrivate(chat: Chat): Chat {
  if (chat.private || chat.set_at?.private) return chat;
  return applyEdit(chat, { type: 'set', fields: { private: true } }, new Date().toISOString());
}

/** Returns the ids of those that are in the library and were not private. */
export async function makePrivate(library: Library, ids: string[], failed: Problem[]): Promise<string[]> {
  const changed: string[] = [];
  const stored = [...new Set(ids)].filter((id) => library.index.pathsOf(id).length > 0);
  for (const batch of batchesOf(stored)) {
    const changes = batch.map((id) => ({ id, apply: (chat?: Chat) => chat && madePrivate(chat) }));
    for (const outcome of await library.locked(() => writeChanges(library, changes))) {
      if (outcome.status === 'rejected')
        failed.push({ source: 'A chat that should be private', reason: errorMessage(outcome.reason) });
      else if (outcome.value.after && outcome.value.after !== outcome.value.before)
        changed.push(outcome.value.after.id);
    }
  }
  return changed;
}

/** Once for each version of the readers, finds those whose transcripts may have expired since. */
export async function reviewChats(library: Library, ledger: Ledger, failed: Problem[]): Promise<void> {
  if (ledger.reviewed === READER_VERSION) return;
  const ids = CODING_AGENTS.flatMap((agent) => listChats(library.index, { agent }, 0, -1))
    .map(({ id }) => id)
    .filter((id) => {
      const [, stored] = attempt(() => loadChat(library, id));
      return stored && hasPrivateOpening(stored.chat);
    });
  const failedBefore = failed.length;
  ledger.noteMadePrivate(await makePrivate(library, ids, failed));
  if (failed.length === failedBefore) ledger.reviewed = READER_VERSION;
}
