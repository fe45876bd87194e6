import { createWriteStream, realpathSync, renameSync, statSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { PassThrough } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { ExportReport } from '#shared/export';
import { errorMessage } from '#shared/text';
import type { Library } from '../library/library';
import { FORMAT } from '../library/location';
import { reconcile } from '../library/reconcile';
import { entriesOf, errorCode, isLeftover, syncFolders } from '../system/files';
import { localTime } from '../system/local-time';
import { BACKUP_MARKER } from './backup-marker';
import { type ExportOptions, everyId } from './export-chats';
import { OutputFolder } from './output-folder';

/** Copies the library to a new zip in a folder. The zip gets its name only once it is whole. */
export async function backUp(
  library: Library,
  out: string,
  { signal, onProgress }: ExportOptions = {},
): Promise<ExportReport> {
  const { root } = library;
  await reconcile(library);
  const folder = await OutputFolder.open(resolve(out), root);
  const report: ExportReport = { exported: 0, path: folder.path, failed: [], cancelled: false };
  const temporary = join(folder.path, `.${crypto.randomUUID()}.backscroll.tmp`);
  const now = new Date().toISOString();
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  zip.on('error', (error) => output.destroy(error));
  const abort = new AbortController();
  const stop = signal ? AbortSignal.any([signal, abort.signal]) : abort.signal;

  async function addFiles(): Promise<void> {
    const marker = { backscroll_backup: FORMAT, time: now, chats: everyId(library) };
    zip.addBuffer(Buffer.from(JSON.stringify(marker)), BACKUP_MARKER);
    const seen = new Set([BACKUP_MARKER]);
    // The lock is not held, so a second look finds chats that moved to or from the Trash meanwhile.
    for (let look = 0; look < 2; look++) {
      const paths = libraryFiles(root).filter((path) => !seen.has(path));
      const total = seen.size - 1 + paths.length;
      for (const path of paths) {
        onProgress?.({ done: seen.size - 1, total });
        seen.add(path);
        try {
          await addFile(zip, root, path, stop);
          report.exported++;
        } catch (error) {
          stop.throwIfAborted();
          if (errorCode(error) !== 'ENOENT')
            report.failed.push({ source: path, reason: errorMessage(error) });
        }
      }
    }
    zip.end();
  }

  try {
    const file = createWriteStream(temporary, { flags: 'wx', mode: 0o600, flush: true });
    const halves = [pipeline(output, file, { signal: stop }), addFiles()];
    await Promise.all(halves).catch(async (error) => {
      abort.abort();
      await Promise.allSettled(halves);
      throw error;
    });
    const day = localTime(now).slice(0, 10);
    const name = (copy: number): string => `backscroll-backup-${day}${copy > 1 ? `-${copy}` : ''}.zip`;
    report.path = join(folder.path, name(folder.claim(name)));
    renameSync(temporary, report.path);
    await syncFolders([folder.path]);
    return report;
  } catch (error) {
    await rm(temporary, { force: true });
    if (signal?.aborted) return { ...report, exported: 0, cancelled: true };
    throw error;
  }
}

/** Saves replace a file by renaming, so one that is open stays the same from its first byte to its last. */
async function addFile(zip: ZipFile, root: string, path: string, signal: AbortSignal): Promise<void> {
  await using file = await open(join(root, path));
  const { mtime, mode } = await file.stat();
  const stream = file.createReadStream({ autoClose: false });
  zip.addReadStream(stream, path, { mtime, mode, compress: !/\.(png|jpe?g|gif|webp|zip)$/i.test(path) });
  // The zip cannot go on from half an entry.
  stream.on('error', (error) => zip.emit('error', error));
  await finished(stream, { signal }).finally(() => stream.destroy());
}

/** Links are followed, as skills often are links. Git's own data is left to git. */
function libraryFiles(root: string): string[] {
  const files: string[] = [];
  const walk = (folder: string, ancestors: string[]): void => {
    const real = realpathSync(join(root, folder));
    if (ancestors.includes(real)) return;
    for (const entry of entriesOf(real)) {
      if (entry.name === '.git' || isLeftover(entry.name)) continue;
      const path = folder + entry.name;
      const kind = entry.isSymbolicLink() ? statSync(join(root, path), { throwIfNoEntry: false }) : entry;
      if (kind?.isDirectory()) walk(`${path}/`, [...ancestors, real]);
      else if (kind?.isFile()) files.push(path);
    }
  };
  walk('', []);
  return files.sort();
}
