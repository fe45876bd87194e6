// A daily backup is restored as a zip is: its files are handed to the import, under the same paths.

import { Readable } from 'node:stream';
import { attempt } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { ImportReport, Problem } from '#shared/import-report';
import type { BackupChoice } from '#shared/ipc/backups';
import type { SourceFile } from '../../formats/reading/reader';
import { borrowPlace, dueForErasing } from '../../store/backups/backup-places';
import type { BackedUpFile } from '../../store/backups/backup-set';
import { chatIn, chatNamedIn, chatsAmong, Erasing, withBackups } from '../../store/backups/erase-backups';
import { chatFileText } from '../../store/chats/codec';
import { FORMAT } from '../../store/chats/new-chat';
import { discardUnreadable } from '../../store/library/erase';
import type { Library } from '../../store/library/library';
import { isChatPath, readStamped } from '../../store/library/own-files';
import { reconcile } from '../../store/library/reconcile';
import { BACKUP_MARKER } from './backup';
import { findBackup } from './daily';

/** Restores one of a backup's chats, or all that it holds. `bringBack` is what need not be asked about. */
export function restoreDaily<Result extends { report: ImportReport }>(
  library: Library,
  { id, chat }: BackupChoice,
  importing: (files: SourceFile[], bringBack: string[]) => Promise<Result>,
): Promise<Result> {
  return withBackups(library.home, async () => {
    const { set, backup } = findBackup(library, id);
    borrowPlace(library, set.folder);
    const all = set.filesOf(backup);
    // A read-only drive still holds what was erased.
    const erasing = new Erasing(set, all, dueForErasing(library.home, set.folder));
    const chosen = all.filter((file) => !erasing.takes(file) && (!chat || isPartOf(chat, file)));
    if (chat && chosen.length === 0) throw coded('backupGone');

    const damaged = (source: string): Problem => ({ source, reason: coded('backupDamaged').message });
    const failed = backup.lists.every((hash) => set.list(hash)) ? [] : [damaged('Some files')];
    const files = chosen.filter((file) => set.has(file) || !failed.push(damaged(file.path)));
    await reconcile(library);
    await setDamagedChatsAside(library, files, (file) => erasing.read(file));

    // On its own, it may come back without the project or the chat that made it private.
    const losesPrivacy = chat && !library.index.has(chat) && (backup.private?.includes(chat) ?? true);
    function bytesOf(file: BackedUpFile): Buffer {
      const bytes = erasing.read(file);
      if (!bytes) throw coded('backupDamaged');
      const held = losesPrivacy && file.chat && chatIn(file, bytes);
      return held ? Buffer.from(chatFileText({ ...held, private: true })) : bytes;
    }
    const marker = JSON.stringify({
      backscroll_backup: FORMAT,
      chats: chatsAmong(files).map((each) => each.id),
      settings: chat ? undefined : backup.settings,
      unlisted: true,
    });
    const result = await importing(
      [
        sourceFile({ path: BACKUP_MARKER, size: marker.length, modified: backup.time }, () =>
          Buffer.from(marker),
        ),
        ...files.map((file) => sourceFile(file, () => bytesOf(file))),
      ],
      chat ? [chat] : [],
    );
    result.report.failed.push(...failed);
    return result;
  });
}

function isPartOf(id: string, { path, chat }: BackedUpFile): boolean {
  return chat ? chat.id === id && isChatPath(path) : chatNamedIn(path) === id;
}

function sourceFile(
  { path, size, modified }: Pick<BackedUpFile, 'path' | 'size' | 'modified'>,
  read: () => Buffer,
): SourceFile {
  return {
    path: `backup/${path}`,
    size,
    modified: new Date(modified),
    open: async () => Readable.from([read()]),
  };
}

/** A damaged file is never written over, so it goes to the Trash where the backup has a sound one. */
async function setDamagedChatsAside(
  library: Library,
  files: BackedUpFile[],
  read: (file: BackedUpFile) => Buffer | undefined,
): Promise<void> {
  for (const file of files.filter(({ path }) => isChatPath(path) && library.index.problemAt(path))) {
    const [, here] = attempt(() => readStamped(library, file.path)?.bytes.toString());
    const isNewer = attempt(() => JSON.parse(here ?? '').format > FORMAT)[1];
    if (typeof here === 'string' && !isNewer && chatIn(file, read(file)))
      await discardUnreadable(library, file.path);
  }
}
