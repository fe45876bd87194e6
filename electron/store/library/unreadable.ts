import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { decoderFor } from '../../system/files';
import { putFile } from '../index/index-writer';
import type { Library } from './library';
import type { LibraryFolder } from './location';

const HEAD_BYTES = 4096;

/** The chat that a file seems to hold though it cannot be read: by the id near its start, or in its name. */
export function likelyId({ root }: LibraryFolder, path: string): string | undefined {
  return likelyIdIn(path, attempt(() => headOf(join(root, path)))[1] ?? '');
}

export function likelyIdIn(path: string, text: string): string | undefined {
  const [fields = ''] = text.split('"history"', 1);
  return /"id"\s*:\s*"([0-9a-f]{16})"/.exec(fields)?.[1] ?? /[0-9a-f]{16}(?=[^/]*$)/.exec(path)?.[0];
}

/** Paths, by the id of the chat that each seems to hold. */
export function unreadableChats({ root, index }: Library): Map<string | undefined, string> {
  const paths = index.unreadableFiles().filter(({ path }) => path.startsWith('chats/'));
  return new Map(paths.map(({ path }) => [likelyId({ root }, path), path]));
}

export function unreadableError({ index }: Library, path: string, problem = index.problemAt(path)): Error {
  return coded('leftUnreadable', { path, reason: problem });
}

/** For a file or folder that the system would not let be read. The index keeps what it last knew of it. */
export function noteFailure({ index }: Library, path: string, problem: string): void {
  if (index.stampAt(path) !== UNREAD || index.problemAt(path) !== problem)
    putFile(index, { path, stamp: UNREAD }, { chat: index.chatAt(path), problem });
}

/** The folders that a path is in, by their paths. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Why a file may only seem to be missing, as behind a link to a drive that is unplugged. */
export function whyOutOfReach({ index }: Library, path: string): string | undefined {
  return [path, ...foldersAbove(path)]
    .filter((each) => index.stampAt(each) === UNREAD)
    .map((each) => index.problemAt(each))
    .find(Boolean);
}

function headOf(path: string): string {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(HEAD_BYTES);
    return decoderFor(bytes.subarray(0, readSync(file, bytes))).decode(bytes);
  } finally {
    closeSync(file);
  }
}

/** The stamp of what the system would not let be read. No file has it, so it is always tried again. */
export const UNREAD = 'unread';
