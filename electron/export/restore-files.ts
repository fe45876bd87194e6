import { existsSync, readFileSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { errorMessage } from '#shared/text';
import { loaderOf } from '../formats/neighbours';
import type { SourceFile } from '../formats/reader';
import type { Library } from '../library/library';
import { addToNote } from '../memory/add-to-note';
import { decoderFor } from '../system/decode-text';
import { writeDurably } from '../system/files';
import { hashOf } from '../system/hash';
import { isInside } from '../system/is-inside';

/** What is written a line at a time, so that two versions can be united. */
const NOTE = /^memory\/.*\.(md|jsonl)$/i;

/**
 * Puts a backup's file at its path in the library, and says whether that added anything. If a different one
 * is there, notes are merged, and any other file is put beside it.
 */
export async function restoreFile(library: Library, file: SourceFile, path: string): Promise<boolean> {
  try {
    assertOwnPath(library.root, path);
    const bytes = Buffer.from(await loaderOf(file)());
    const place = (name: string): Promise<Placing> => placeFile(library, name, bytes, file.modified);
    const placing = await place(path);
    if (placing !== 'differs') return placing === 'added';
    if (NOTE.test(path)) return await addToNote(library, path, decoderFor(bytes).decode(bytes));
    // Named by content, so that restoring again adds no third copy.
    const { dir, name, ext } = posix.parse(path);
    const tag = hashOf(bytes.toString('latin1')).slice(0, 8);
    return (await place(posix.join(dir, `${name} (backup ${tag})${ext}`))) === 'added';
  } catch (error) {
    throw new Error(`${path} was not restored. ${errorMessage(error)}`);
  }
}

/** An archive chooses these names. Git would run what it finds in its own folder, under any of its spellings. */
function assertOwnPath(root: string, path: string): void {
  const isOdd = (part: string): boolean => /^(\.git|git~\d)?[. ]*(:|$)|[\\\0]/i.test(part);
  if (path.split('/').some(isOdd) || !isInside(root, join(root, path)))
    throw new Error('It would be written outside the library’s own files.');
}

type Placing = 'added' | 'same' | 'differs';

function placeFile(library: Library, path: string, bytes: Buffer, modified: Date): Promise<Placing> {
  return library.locked(async () => {
    const target = join(library.root, path);
    if (existsSync(target)) return readFileSync(target).equals(bytes) ? 'same' : 'differs';
    await writeDurably(target, bytes, null);
    await utimes(target, modified, modified);
    return 'added';
  });
}
