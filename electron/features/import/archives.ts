import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getFileNameLowLevel, openPromise } from 'yauzl';
import { coded } from '#shared/base/errors';
import { damaged, decompressed } from '../../formats/reading/compressed';
import { assertUnpackable, MOST_FILES } from '../../formats/reading/limits';
import type { SourceFile } from '../../formats/reading/reader';
import { type DiskFile, diskFile, tooManyFiles } from './sources';

export interface Archive extends Disposable {
  files: SourceFile[];
}

/** What an archive may use while it is open. Entries' names never choose where anything is written. */
export interface Workspace {
  /** An empty folder that is removed afterwards. */
  folder(): Promise<string>;
  /** Is told of all bytes that an archive holds, and throws when they are too many. */
  charge(bytes: number): void;
  signal?: AbortSignal;
}

export async function archiveKind(file: SourceFile): Promise<'zip' | 'tar' | undefined> {
  for await (const bytes of await file.open()) {
    if (bytes[0] === 0x50 && bytes[1] === 0x4b && (bytes[2] ?? 9) < 9) return 'zip';
    return String.fromCharCode(...bytes.subarray(257, 263)).match(/^ustar[ \0]/) ? 'tar' : undefined;
  }
  return undefined;
}

export async function openZip(file: SourceFile | DiskFile, workspace: Workspace): Promise<Archive> {
  // A zip is read from its end, so one that is compressed or inside another has to become a file first.
  let location = 'location' in file && (await archiveKind(file)) ? file.location : undefined;
  if (!location) {
    location = join(await workspace.folder(), 'archive');
    await spool(await decompressed(file).open(), location, workspace);
  }
  // Names are decoded here, because yauzl would refuse the whole zip for one odd name.
  const zip = await openPromise(location, { autoClose: false, decodeStrings: false }).catch((error) => {
    throw damaged(error);
  });
  try {
    if (zip.entryCount > MOST_FILES) throw tooManyFiles();
    const files: SourceFile[] = [];
    for await (const entry of zip.eachEntry()) {
      const name = getFileNameLowLevel(
        entry.generalPurposeBitFlag,
        entry.fileNameRaw,
        entry.extraFields,
        false,
      );
      if (name.endsWith('/')) continue;
      if (entry.isEncrypted()) throw coded('zipHasPassword');
      assertUnpackable(entry.compressedSize, entry.uncompressedSize);
      workspace.charge(entry.uncompressedSize);
      files.push({
        path: `${file.path}/${name}`,
        size: entry.uncompressedSize,
        modified: entry.getLastModDate(),
        open: () => zip.openReadStreamPromise(entry),
      });
    }
    return { files, [Symbol.dispose]: () => zip.close() };
  } catch (error) {
    zip.close();
    throw error;
  }
}

/** A tar can only be read in order, while readers look at a file's neighbours, so it is unpacked. */
export async function openTar(file: SourceFile, workspace: Workspace): Promise<Archive> {
  const entries = (await import('tar-stream')).extract();
  const folder = await workspace.folder();
  const files: SourceFile[] = [];
  async function unpack(): Promise<void> {
    for await (const entry of entries) {
      const { type, name, size = 0, mtime } = entry.header;
      if (type !== 'file') {
        entry.resume();
        continue;
      }
      if (files.length >= MOST_FILES) throw tooManyFiles();
      workspace.charge(size);
      const location = join(folder, String(files.length));
      await spool(entry, location, workspace);
      const unpacked = diskFile(location, `${file.path}/${name.replace(/^\.\//, '')}`);
      files.push({ ...unpacked, modified: mtime ?? file.modified });
    }
  }
  await Promise.all([unpack(), pipeline(await decompressed(file).open(), entries)]).catch((error) => {
    throw /^(Unexpected end|Invalid tar)/.test(error.message) ? damaged(error) : error;
  });
  return { files, [Symbol.dispose]() {} };
}

function spool(bytes: AsyncIterable<unknown>, location: string, { signal }: Workspace): Promise<void> {
  return pipeline(bytes, createWriteStream(location, { mode: 0o600 }), { signal });
}
