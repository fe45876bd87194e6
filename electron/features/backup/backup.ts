import { createWriteStream } from 'node:fs';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { attempt, noop } from 'es-toolkit';
import ZipStream, { type FileDataInput } from 'zip-stream';
import { errorCode, errorMessage } from '#shared/base/errors';
import { localTime } from '#shared/base/text';
import type { ExportReport } from '#shared/export';
import { BACKED_UP, keysOf, listAsBackedUp } from '../../store/backups/removed-since';
import { FORMAT } from '../../store/chats/new-chat';
import { everyId } from '../../store/index/list';
import type { Library } from '../../store/library/library';
import { filesToBackUp, readToBackUp } from '../../store/library/own-files';
import { reconcile } from '../../store/library/reconcile';
import { mendPrivateProjects } from '../../store/notes/private-projects';
import { syncFolders } from '../../system/files';
import { renameSync, rm } from '../../system/held-files';
import type { ExportOptions } from '../export/export-chats';
import { OutputFolder } from '../export/output-folder';
import { movePresets } from '../prompts/presets';
import { settingKeys, settingsToBackUp } from './backup-settings';

/** The file by which a zip, or the folder that it was unpacked to, is known for a backup. */
export const BACKUP_MARKER = 'backscroll-backup.json';

/** Compressing these again would gain nothing. */
const PACKED = /\.(png|jpe?g|gif|webp|zip)$/i;

/** Copies the library to a new zip in a folder. The zip gets its name only once it is whole. */
export async function backUp(
  library: Library,
  out: string,
  { signal, onProgress }: ExportOptions = {},
): Promise<ExportReport> {
  await reconcile(library);
  await mendPrivateProjects(library);
  const folder = await OutputFolder.open(resolve(out), library);
  const report: ExportReport = { exported: 0, path: folder.path, failed: [], cancelled: false };
  await movePresets(library).catch((error) =>
    report.failed.push({ source: 'System-prompt presets', reason: errorMessage(error) }),
  );
  const temporary = join(folder.path, `.${crypto.randomUUID()}.backscroll.tmp`);
  const now = new Date().toISOString();
  // Not yazl, whose time grows with the square of the number of files.
  const zip = new ZipStream({ forceLocalTime: true });

  async function addFiles(): Promise<void> {
    const [problem, settings] = attempt(() => settingsToBackUp(library.home));
    if (problem) report.failed.push({ source: 'settings.json', reason: errorMessage(problem) });
    // The settings are in the marker because every version restores any other file into the library.
    const marker = { backscroll_backup: FORMAT, time: now, chats: everyId(library.index), settings };
    const keys = [settingKeys(library.home, settings)];
    await addEntry(zip, Buffer.from(JSON.stringify(marker)), { name: BACKUP_MARKER });
    const seen = new Set([BACKUP_MARKER]);
    // The lock is not held, so a second look finds chats that moved to or from the Trash meanwhile.
    for (let look = 0; look < 2; look++) {
      // A library that is full or read-only is backed up all the same, as one that lists nothing.
      const isListed = look > 0 && (await listAsBackedUp(library, keys.flat()).then(() => true, noop));
      const { files, failures } = filesToBackUp(library);
      if (look > 0) for (const [source, reason] of failures) report.failed.push({ source, reason });
      const names = files.sort().filter((name) => !seen.has(name) && (isListed || name !== BACKED_UP));
      const total = seen.size - 1 + names.length;
      for (const name of names) {
        onProgress?.({ done: seen.size - 1, total });
        if (zip.destroyed || signal?.aborted) return;
        seen.add(name);
        const [error, file] = attempt(() => readToBackUp(library, name));
        if (file) {
          await addEntry(zip, file.bytes, {
            name,
            date: file.mtime,
            mode: file.mode,
            store: PACKED.test(name),
          });
          keys.push(keysOf(name, file.bytes));
          report.exported++;
        } else if (errorCode(error) !== 'ENOENT')
          report.failed.push({ source: name, reason: errorMessage(error) });
      }
    }
    zip.finalize();
  }

  const output = createWriteStream(temporary, { flags: 'wx', mode: 0o600, flush: true });
  const closed = new Promise<void>((resolve) => output.once('close', resolve));
  try {
    await Promise.all([pipeline(zip, output, { signal }), addFiles()]);
    const day = localTime(now).slice(0, 10);
    const name = (copy: number): string => `backscroll-backup-${day}${copy > 1 ? `-${copy}` : ''}.zip`;
    report.path = join(folder.path, name(folder.claim(name)));
    renameSync(temporary, report.path);
    await syncFolders([folder.path]);
    return report;
  } catch (error) {
    output.destroy();
    await closed;
    await rm(temporary, { force: true });
    if (signal?.aborted) return { ...report, exported: 0, cancelled: true };
    throw error;
  }
}

/** Waits for the disk to keep up, so that only one file is in memory. */
async function addEntry(zip: ZipStream, bytes: Buffer, entry: FileDataInput): Promise<void> {
  await new Promise<void>((resolve, reject) =>
    zip.entry(bytes, entry, (error) => (error ? reject(error) : resolve())),
  );
  await new Promise((resolve) => zip.write(Buffer.alloc(0), resolve));
}
