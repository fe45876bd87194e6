import { existsSync, readFileSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { coded, errorMessage } from '#shared/base/errors';
import type { IsWanted } from '#shared/import-report';
import { partsOf, withoutMarks } from '#shared/note-parts';
import { decodeText, isInside, writeDurably } from '../../system/files';
import { hashOf } from '../../system/hash';
import { rename } from '../../system/held-files';
import { originalOf } from '../library/conflict-copies';
import type { Library } from '../library/library';
import { addToNote } from '../notes/note-files';
import { addToRecord, isDeletedSince, isProjectRecord } from '../notes/project-records';
import { isProse, keyedLines, keysOf, type Past } from './removed-since';

/** What is written a line at a time, so that two versions can be united. */
const NOTE = /^memory\/.*\.(md|jsonl)$/i;

/** What all of one backup's files are restored with. */
export interface Restoring {
  past: Past;
  isWanted: IsWanted;
  /** Erased chats that stay erased, and so do their attachments and log entries. */
  erased: Set<string>;
  /** Gains the keys of each file that is dealt with. */
  keys: string[][];
}

/**
 * Puts a backup's file at its path in the library, and says whether that added anything. If a different one
 * is there, notes are merged, and any other file is put beside it. What the user removed stays out.
 */
export async function restoreFile(
  library: Library,
  file: { load(): Promise<Uint8Array>; modified: Date },
  path: string,
  restoring?: Restoring,
): Promise<boolean> {
  try {
    assertOwnPath(library.root, path);
    const bytes = Buffer.from(await file.load());
    const wasGarbled = isProse(path) && (await setAsideIfGarbled(library, path, bytes));
    // A conflict copy that is no longer here has become part of its note.
    const place =
      isProse(path) && !existsSync(join(library.root, path))
        ? originalOf(library, path, decodeText(bytes))
        : path;
    const wanted = restoring && !wasGarbled ? wantedPart(library, { path, place }, bytes, restoring) : bytes;
    const isAdded = !!wanted && (await addFile(library, place, wanted, file.modified));
    restoring?.keys.push(keysOf(path, bytes));
    return isAdded;
  } catch (error) {
    throw coded('notRestored', { path, reason: errorMessage(error) });
  }
}

function wantedPart(
  library: Library,
  { path, place }: { path: string; place: string },
  bytes: Buffer,
  restoring: Restoring,
): Buffer | undefined {
  const { past, isWanted, erased } = restoring;
  const target = join(library.root, place);
  const [folder, chat = ''] = path.split('/');
  if (folder === 'attachments' && erased.has(chat)) return undefined;
  if (!isProse(path)) {
    const [key] = keysOf(path, bytes);
    if (!key) return bytes;
    const isRemoved = existsSync(target)
      ? isProjectRecord(path) && isDeletedSince(library, decodeText(bytes))
      : past.had(key, path);
    return !isRemoved || isWanted({ kind: 'file', key, place: 'removed', text: path }) ? bytes : undefined;
  }
  const here = new Set(existsSync(target) ? keysOf(path, readFileSync(target)) : []);
  const lines = keyedLines(path, decodeText(bytes));
  const kept = lines.filter(({ line, key }) => {
    if (!key || here.has(key)) return true;
    const isRemoved = past.had(key, path) || erased.has(partsOf(line)[0]?.entry?.chat ?? '');
    return !isRemoved || isWanted({ kind: 'line', key, place, text: withoutMarks(line).trim() });
  });
  if (kept.length === lines.length) return bytes;
  return kept.some(({ key }) => key) ? Buffer.from(kept.map(({ line }) => line).join('')) : undefined;
}

async function addFile(library: Library, path: string, bytes: Buffer, modified: Date): Promise<boolean> {
  const placing = await placeFile(library, path, bytes, modified);
  if (placing !== 'differs') return placing === 'added';
  if (NOTE.test(path)) return addToNote(library, path, decodeText(bytes));
  if (isProjectRecord(path)) return addToRecord(library, path, decodeText(bytes));
  return (await placeFile(library, besidePath(path, bytes), bytes, modified)) === 'added';
}

/** Named by content, so that restoring again adds no third copy. */
function besidePath(path: string, bytes: Buffer): string {
  const { dir, name, ext } = posix.parse(path);
  return posix.join(dir, `${name} (backup ${tagOf(bytes)})${ext}`);
}

const tagOf = (bytes: Buffer): string => hashOf(bytes.toString('latin1')).slice(0, 8);

/** A failing disk leaves bytes that no editor writes. What such a note lacks was lost, not removed. */
function setAsideIfGarbled(library: Library, path: string, backedUp: Buffer): Promise<boolean> {
  const isGarbled = (bytes: Buffer): boolean => decodeText(bytes).includes('\0');
  return library.locked(async (library) => {
    const target = join(library.root, path);
    const bytes = existsSync(target) && readFileSync(target);
    if (!bytes || !isGarbled(bytes) || isGarbled(backedUp)) return false;
    await rename(target, `${target}.damaged-${tagOf(bytes)}`);
    return true;
  });
}

/** An archive chooses these names. Git would run what it finds in its own folder, under any of its spellings. */
function assertOwnPath(root: string, path: string): void {
  const isOdd = (part: string): boolean => /^(\.git|git~\d)?[. ]*(:|$)|[\\\0]/i.test(part);
  if (path.split('/').some(isOdd) || !isInside(root, join(root, path))) throw coded('outsideOwnFiles');
}

type Placing = 'added' | 'same' | 'differs';

function placeFile(library: Library, path: string, bytes: Buffer, modified: Date): Promise<Placing> {
  return library.locked(async (library) => {
    const target = join(library.root, path);
    if (existsSync(target)) return readFileSync(target).equals(bytes) ? 'same' : 'differs';
    await writeDurably(target, bytes, null);
    await utimes(target, modified, modified);
    return 'added';
  });
}
