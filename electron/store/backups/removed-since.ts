// A restore must tell what the user removed from what the library lost or never had. So the library lists, as
// hashes, all that its backups have held: whatever is listed and no longer here was removed, in the app or by hand.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { decodeText } from '../../system/files';
import { hashOf } from '../../system/hash';
import type { Library } from '../library/library';
import { FILE_FOLDERS } from '../library/own-files';
import { appendRow, readRows } from '../notes/note-files';

/** It only gains lines, so sync and a restore unite it like the other logs. */
export const BACKED_UP = 'memory/backed-up.jsonl';

/** What a model may be told, and the user corrects a line at a time. */
export const isProse = (path: string): boolean => /^memory\/(.*\.md|events\.jsonl)$/i.test(path);

/** Chats have deletion records, and in the other logs a later line overrules an earlier one. */
const isUntracked = (path: string): boolean =>
  /^(chats\/|attachments\/|trash\/|deleted\/|memory\/.*\.jsonl$|library\.json$)/i.test(path);

/** A blank line has no key. One that repeats, such as a code fence, has another each time. */
export function keyedLines(path: string, text: string): { line: string; key?: string }[] {
  const counts = new Map<string, number>();
  return text.split(/(?<=\n)/).map((line) => {
    const words = line.trimEnd();
    const count = (counts.get(words) ?? 0) + 1;
    counts.set(words, count);
    return { line, key: words ? hashOf(path, words, String(count)) : undefined };
  });
}

/** One for each line of a note, and one for the whole of any other file. */
export function keysOf(path: string, bytes: Buffer): string[] {
  if (isProse(path)) return keyedLines(path, decodeText(bytes)).flatMap(({ key }) => key ?? []);
  return isUntracked(path) ? [] : [hashOf(path, bytes.toString('latin1'))];
}

function listedKeys(library: Library): Set<unknown> {
  return new Set(readRows(library, BACKED_UP).flatMap((row) => row?.held ?? []));
}

export async function listAsBackedUp(library: Library, keys: string[]): Promise<void> {
  if (keys.length === 0) return;
  await library.locked(async (library) => {
    const listed = listedKeys(library);
    const held = keys.filter((key) => !listed.has(key));
    if (held.length > 0) await appendRow(library, BACKED_UP, { held });
  });
}

/** What a library once had, as known before a restore changes it. */
export class Past {
  private readonly listed?: Set<unknown>;
  private readonly lostFolders: string[];

  /** A backup that did not list its contents has to be judged whole: it is this library's, or it is not. */
  constructor(
    library: Library,
    private readonly backup: { isListed: boolean; seemsOurs: boolean },
  ) {
    this.listed = attempt(() => listedKeys(library))[1] ?? undefined;
    this.lostFolders = FILE_FOLDERS.filter((folder) => !existsSync(join(library.root, folder)));
  }

  /** A library without one of its whole folders, such as `memory/`, is new or damaged, and had nothing there. */
  had(key: string, path = ''): boolean {
    if (this.lostFolders.some((folder) => path.startsWith(`${folder}/`))) return false;
    const isCertain = this.listed && this.backup.isListed;
    return this.listed?.has(key) || (!isCertain && this.backup.seemsOurs);
  }
}
