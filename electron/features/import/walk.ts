import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { coded, errorMessage } from '#shared/base/errors';
import type { Keep } from '#shared/chat/actions';
import type { Problem } from '#shared/import-report';
import { decompressed } from '../../formats/reading/compressed';
import { assertUnpackable, DEEPEST_ARCHIVE, isUnrecognised } from '../../formats/reading/limits';
import type { Found, SourceFile } from '../../formats/reading/reader';
import { temporaryName } from '../../system/files';
import { rm } from '../../system/held-files';
import { archiveKind, openTar, openZip } from './archives';
import { backupRootOf } from './backup';
import { readSource } from './read-source';
import { diskFile, filesInFolder } from './sources';

/** A file that the user once uploaded to ChatGPT. It is an attachment, whatever it holds. */
const UPLOAD = /\/file[-_][A-Za-z0-9]{20,}[^/]*$/;

/** A path on disk, or a file or a folder's files that are already at hand. */
export type Input = string | SourceFile | SourceFile[];

export interface WalkOptions {
  /** Where archives may be unpacked for a while. */
  scratch: string;
  /** Receives the files that hold no conversations. */
  ignored: Problem[];
  /** `share` is how much of the input is done, from 0 to 1. */
  onRead(file: string, share: number): void;
  signal?: AbortSignal;
  keep?: Keep;
}

type Finds = AsyncGenerator<{ file: string; found: Found }>;

interface Progress {
  /** The part of the progress bar that is this file's. */
  from: number;
  width: number;
  /** How many archives are around it, and what the outermost has been allowed to unpack. */
  depth: number;
  charge?(bytes: number): void;
}

/** What an input holds. Failures to read come out as problems; failures to store are the caller's. */
export async function* walk(input: Input, options: WalkOptions): Finds {
  const name = typeof input === 'string' ? basename(resolve(input)) : ([input].flat()[0]?.path ?? '');
  const whole: Progress = { from: 0, width: 1, depth: 0 };
  try {
    if (Array.isArray(input)) return yield* readFiles(input, whole, options);
    if (typeof input !== 'string') return yield* readFile(input, undefined, whole, options);
    const stats = statSync(input, { throwIfNoEntry: false });
    if (!stats) throw coded('noSuchFile');
    if (stats.isFile()) return yield* readFile(diskFile(input, name), undefined, whole, options);
    if (!stats.isDirectory()) throw coded('notFileOrFolder');
    const { files, problems } = await filesInFolder(resolve(input), options.signal);
    for (const found of problems) yield { file: name, found };
    yield* readFiles(files, whole, options);
  } catch (error) {
    if (!options.signal?.aborted) yield failure(name, error);
  }
}

const failure = (source: string, error: unknown): { file: string; found: Problem } => ({
  file: source,
  found: { source, reason: errorMessage(error) },
});

async function* readFiles(files: SourceFile[], place: Progress, options: WalkOptions): Finds {
  const perByte = place.width / files.reduce((sum, { size }) => sum + size, 1);
  let { from } = place;
  let isEmpty = true;
  for (const file of files) {
    // Small files are read without waiting, and a request to cancel has to get through.
    await letOthersRun();
    const width = file.size * perByte;
    const ignoredBefore = options.ignored.length;
    try {
      if (UPLOAD.test(file.path)) continue;
      for await (const find of readFile(file, files, { ...place, from, width }, options)) {
        isEmpty = false;
        yield find;
      }
    } catch (error) {
      options.signal?.throwIfAborted();
      if (isUnrecognised(error)) {
        // An archive without conversations, such as a Word file, is listed as itself.
        options.ignored.length = ignoredBefore;
        options.ignored.push({ source: file.path, reason: errorMessage(error) });
      } else {
        isEmpty = false;
        yield failure(file.path, error);
      }
    } finally {
      from += width;
    }
  }
  if (isEmpty) throw coded('unrecognisedFolder');
}

/** Without neighbours, it is a file that the user chose. */
async function* readFile(
  file: SourceFile,
  neighbours: SourceFile[] | undefined,
  place: Progress,
  options: WalkOptions,
): Finds {
  const { signal, onRead } = options;
  signal?.throwIfAborted();
  onRead(file.path, place.from);
  // A zip in a backup was attached to a chat, and is not history.
  const isAttached = neighbours && backupRootOf({ path: file.path, neighbours }) !== undefined;
  const kind = isAttached ? undefined : await archiveKind(decompressed(file));
  if (kind) return yield* readArchive(file, kind, place, options);

  async function* watched(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of await file.open()) {
      signal?.throwIfAborted();
      yield chunk;
      done += chunk.length;
      onRead(file.path, place.from + place.width * Math.min(1, done / file.size));
    }
  }
  for await (const found of readSource(
    { ...file, open: async () => watched() },
    neighbours ?? [file],
    !neighbours,
    options.keep,
  )) {
    signal?.throwIfAborted();
    yield { file: file.path, found };
  }
}

async function* readArchive(
  file: SourceFile,
  kind: 'zip' | 'tar',
  place: Progress,
  options: WalkOptions,
): Finds {
  if (place.depth >= DEEPEST_ARCHIVE) throw coded('archiveTooDeep', { limit: DEEPEST_ARCHIVE });
  let unpacked = 0;
  const charge =
    place.charge ??
    ((bytes: number): void => {
      unpacked += bytes;
      assertUnpackable(file.size, unpacked);
    });
  let made: string | undefined;
  const folder = async (): Promise<string> => {
    // Named so that it is swept away if this process is killed.
    made = join(options.scratch, temporaryName());
    await mkdir(made, { recursive: true, mode: 0o700 });
    return made;
  };
  try {
    using archive = await (kind === 'zip' ? openZip : openTar)(file, {
      folder,
      charge,
      signal: options.signal,
    });
    yield* readFiles(archive.files, { ...place, depth: place.depth + 1, charge }, options);
  } finally {
    if (made) await rm(made, { recursive: true, force: true });
  }
}
