import { eraseDrafts } from '../features/prompts/drafts';
import { erasePrompts } from '../features/prompts/history';
import { eraseFromBackups } from '../store/backups/erase-backups';
import { eraseOnOtherComputers } from '../store/library/deleted';
import type { Eraser } from '../store/library/library';
import { eraseLogEntries } from '../store/privacy/daily-log';
import { eraseQuotations } from '../store/privacy/quotations';
import { eraseCheckpoints } from '../store/replies/checkpoints';
import { hasMirror } from '../system/home';

const eraseCopies: Eraser = async (library) => {
  if (hasMirror(library.home)) await (await import('../features/agents/mirror/update')).pruneMirror(library);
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
  // Last, so that a backup which is under way cannot copy what the others have yet to erase.
  eraseFromBackups,
];
