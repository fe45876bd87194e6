import { readFile, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { MAX_DOCUMENT_CHARACTERS, megabytes } from '#shared/attachment-limits';
import { errorCode, errorMessage } from '#shared/base/errors';
import { decoderFor } from '../../../system/decode-text';

const MISSING = 'It is missing.';
const NOT_TEXT = 'It is binary, or is text in an encoding other than UTF-8 or UTF-16.';
const CAUSES: Record<string, string> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EACCES: 'You have no permission to read it.',
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_TEXT,
};

/** Whole or not at all. The error gives the cause in words for the user. */
export async function readKeptFile(path: string): Promise<string> {
  try {
    if (!isAbsolute(path)) throw new Error('That is not a full path. Choose the file with /add.');
    const stats = await stat(path);
    // Opening a pipe or a device could wait for ever.
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'It is a folder.' : 'It is not a plain file.');
    if (stats.size > MAX_DOCUMENT_CHARACTERS)
      throw new Error(`It is larger than ${megabytes(MAX_DOCUMENT_CHARACTERS)}.`);
    const bytes = await readFile(path);
    const text = decoderFor(bytes, { fatal: true }).decode(bytes);
    if (text.includes('\0')) throw new Error(NOT_TEXT);
    return text.replace(/\r\n?/g, '\n');
  } catch (cause) {
    throw new Error(CAUSES[errorCode(cause) ?? ''] ?? errorMessage(cause), { cause });
  }
}
