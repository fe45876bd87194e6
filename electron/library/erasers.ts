import type { Chat } from '#shared/chat/schema';
import { eraseCheckpoints } from '../chat/checkpoint-files';
import { hasMirror } from '../mcp/mirror/folder';
import { eraseLogEntries } from '../memory/daily-log';
import { eraseQuotations } from '../memory/quotations';
import { eraseDrafts } from '../prompts/drafts';
import { erasePrompts } from '../prompts/history';
import { batchesOf } from './batches';
import { amendDeletedRecord } from './deleted';
import type { Library } from './library';

/**
 * Removes what a feature keeps about chats that are being erased for good. It gets them a few at a time,
 * and runs with the library's lock held, so it must not take that. After a kill it may get them again.
 */
export type Eraser = (library: Library, erasedChats: Chat[]) => void | Promise<void>;

const eraseCopies: Eraser = async (library) => {
  if (hasMirror(library.home)) await (await import('../mcp/mirror/update')).pruneMirror(library);
};

const eraseOnOtherComputers: Eraser = async ({ root }, chats) => {
  for (const batch of batchesOf(chats))
    await Promise.all(batch.map(({ id }) => amendDeletedRecord(root, id, { erased: true })));
};

/** What Empty Trash runs, before the chats' own files go. */
export const ERASERS: Eraser[] = [
  eraseCheckpoints,
  eraseCopies,
  eraseDrafts,
  eraseLogEntries,
  erasePrompts,
  eraseQuotations,
  eraseOnOtherComputers,
];
