import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { attachment, chatId } from '#shared/chat/schema';
import { writeDurably } from '../../system/files';
import type { Library, Locked } from './library';
import type { LibraryFolder } from './location';

/** Both parts are checked here, because an imported file or a page's address may have chosen them. */
export function attachmentPath({ root }: LibraryFolder, chat: string, file: string): string {
  return join(root, 'attachments', chatId.parse(chat), attachment.shape.file.unwrap().parse(file));
}

export function attachmentName(name: string, bytes: Uint8Array): string {
  const extension = /^\.\w{1,10}$/.exec(extname(name).toLowerCase())?.[0] ?? '';
  return createHash('sha256').update(bytes).digest('hex').slice(0, 32) + extension;
}

/** Stores a file under the hash of its content, and returns that name for the message's `attachments`. */
export async function saveAttachment(
  { root }: Locked,
  chat: string,
  name: string,
  bytes: Uint8Array,
): Promise<string> {
  const file = attachmentName(name, bytes);
  const path = attachmentPath({ root }, chat, file);
  if (!existsSync(path)) await writeDurably(path, bytes);
  return file;
}

/** `saveAttachment`, taking the lock. */
export function storeAttachment(
  library: Library,
  chat: string,
  name: string,
  bytes: Uint8Array,
): Promise<string> {
  return library.locked((library) => saveAttachment(library, chat, name, bytes));
}

export async function readAttachment(
  library: LibraryFolder,
  chat: string,
  file: string,
): Promise<Uint8Array> {
  return readFile(attachmentPath(library, chat, file));
}

/** Undefined if it has gone missing. */
export function attachmentIfAny(library: LibraryFolder, chat: string, file: string): Buffer | undefined {
  const path = attachmentPath(library, chat, file);
  return existsSync(path) ? readFileSync(path) : undefined;
}
