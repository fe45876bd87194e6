import { readFile, stat } from 'node:fs/promises';
import { extname, isAbsolute, join, resolve } from 'node:path';
import { chunk, sumBy } from 'es-toolkit';
import { MAX_DOCUMENT_CHARACTERS, MAX_FILE_BYTES, megabytes } from '#shared/attachment-limits';
import { coded, errorCode } from '#shared/base/errors';
import { estimateTokens } from '#shared/context/tokens';
import type { DocumentKind } from '#shared/ipc/composer';
import { decodeText, type Stamp, stampFrom } from '../../../system/files';

/** For one file or folder of a project, which can be searched and need not be sent whole. */
const MOST_SEARCHED_BYTES = 20_000_000;
const MOST_FILES = 2000;
/** Each prompt looks at every file, and one by one that is mostly waiting. */
const AT_ONCE = 16;
const MOST_REMEMBERED_CHARACTERS = 50_000_000;

const DOCUMENTS: Record<string, DocumentKind> = {
  '.pdf': 'pdf',
  '.docx': 'word',
  '.xlsx': 'sheets',
  '.pptx': 'slides',
};

const CAUSES: Record<string, 'keptFileMissing' | 'keptFileForbidden' | 'keptFileNotText'> = {
  ENOENT: 'keptFileMissing',
  ENOTDIR: 'keptFileMissing',
  EACCES: 'keptFileForbidden',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'keptFileNotText',
};

export type ReadDocument = (kind: DocumentKind, bytes: Uint8Array<ArrayBuffer>) => Promise<string>;

export interface Text {
  path: string;
  text: string;
}

export const fileBlock = ({ path, text }: Text, isExcerpt = false): string =>
  `<file path=${JSON.stringify(path)}${isExcerpt ? ' excerpt' : ''}>\n${text}\n</file>`;

export interface Contents {
  texts: (Text & { tokens: number })[];
  /** How many of a folder's files could not be read as text. */
  leftOut: number;
}

/** Reads what is kept in context. A file is read again only once it has changed. */
export class KeptReader {
  private readonly known = new Map<string, { stamp: Stamp; read: Promise<Contents['texts'][number]> }>();
  private characters = 0;

  constructor(private readonly readDocument: ReadDocument) {}

  /** Whole or not at all. The error gives the cause in words for the user. Only a project can keep a folder. */
  async read(path: string, isForProject: boolean): Promise<Contents> {
    try {
      if (!isAbsolute(path)) throw coded('notFullPath');
      if (isForProject && (await stat(path)).isDirectory()) return await this.folder(path);
      const most = isForProject ? MOST_SEARCHED_BYTES : MAX_DOCUMENT_CHARACTERS;
      return { texts: [await this.file(path, most)], leftOut: 0 };
    } catch (cause) {
      const code = CAUSES[errorCode(cause) ?? ''];
      throw code ? coded(code, { cause }) : cause;
    }
  }

  private async folder(path: string): Promise<Contents> {
    const { files, failures } = (await import('./folder-files')).filesToSend(resolve(path), MOST_FILES);
    if (files.length > MOST_FILES) throw coded('tooManyFiles', { limit: MOST_FILES.toLocaleString('en') });
    const texts: Contents['texts'] = [];
    let size = 0;
    for (const batch of chunk(files.sort(), AT_ONCE)) {
      const reading = batch.map((file) => this.file(join(path, file), MOST_SEARCHED_BYTES).catch(() => []));
      const found = (await Promise.all(reading)).flat();
      texts.push(...found);
      size += sumBy(found, ({ text }) => text.length);
      if (size > MOST_SEARCHED_BYTES) throw coded('fileTooLarge', { limit: megabytes(MOST_SEARCHED_BYTES) });
    }
    return { texts, leftOut: files.length - texts.length + failures.size };
  }

  private async file(path: string, mostText: number): Promise<Contents['texts'][number]> {
    const stats = await stat(path);
    // Opening a pipe or a device could wait for ever.
    if (!stats.isFile()) throw coded(stats.isDirectory() ? 'keptFileIsFolder' : 'keptFileNotPlain');
    const kind = DOCUMENTS[extname(path).toLowerCase()];
    const most = kind ? MAX_FILE_BYTES[kind] : mostText;
    if (stats.size > most) throw coded('fileTooLarge', { limit: megabytes(most) });
    const stamp = stampFrom(stats);
    const last = this.known.get(path);
    if (last?.stamp === stamp) return last.read;

    if (this.characters > MOST_REMEMBERED_CHARACTERS) {
      this.known.clear();
      this.characters = 0;
    }
    // Only what the bytes came to is remembered, so a failure to read them is tried again.
    const bytes = await readFile(path);
    const read = (kind ? this.readDocument(kind, bytes) : plainText(bytes)).then((text) => {
      this.characters += text.length;
      return { path, text, tokens: estimateTokens(text) };
    });
    this.known.set(path, { stamp, read });
    return read;
  }
}

async function plainText(bytes: Uint8Array): Promise<string> {
  const text = decodeText(bytes, { fatal: true });
  if (text.includes('\0')) throw coded('keptFileNotText');
  return text.replace(/\r\n?/g, '\n');
}
