// A session that should not have been saved may be in the library all the same: an earlier version let it
// through, or it came in a backup, or it said "private chat" only after a command had had its reply.

import { attempt } from 'es-toolkit';
import { CODING_AGENTS } from '#shared/chat/agents';
import type { Chat } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import type { Problem } from '#shared/import-report';
import { opensPrivately } from '../../formats/agents/session';
import type { Ledger } from '../../store/capture-ledger';
import { listChats } from '../../store/index/list';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { makePrivate } from '../../store/library/organise';
import { READER_VERSION } from '../import/mend';

export function hasPrivateOpening(chat: Chat): boolean {
  return [chat.messages, activePath(chat)].some((messages) =>
    opensPrivately(messages.map(({ role, content }) => ({ role, text: content }))),
  );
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
