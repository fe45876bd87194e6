import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { MAX_DOCUMENT_CHARACTERS, megabytes } from '#shared/attachment-limits';
import { coded, errorCode, errorMessage } from '#shared/base/errors';
import type { KeptFile } from '#shared/chat/schema';
import { type RequestChat, type Section, section } from '#shared/context/sections';
import type { KeptFileState } from '#shared/ipc/context';
import { decodeText, writeDurably } from '../../../system/files';
import { hashOf, randomId } from '../../../system/hash';
import type { Home } from '../../../system/home';
import { expandTilde } from '../../../system/home';

/**
 * The files that chats and projects keep in context. The library names them, but only this machine knows which
 * may be read. It confirms a path together with its entry's random key, so no other entry gains by naming it.
 */
export class KeptFiles {
  private readonly folder: string;
  /** For temporary chats. */
  private readonly confirmedForNow = new Set<string>();

  constructor(
    home: Home,
    private readonly ofProject: (project: string) => Promise<KeptFile[]> | KeptFile[],
  ) {
    this.folder = join(home.config, 'confirmed-files');
  }

  async confirm({ path: typed, key = randomId() }: KeptFile, isTemporary: boolean): Promise<KeptFile> {
    const path = expandTilde(typed);
    await readKeptFile(path).catch((error) => {
      throw coded('cannotKeepFile', { path, reason: errorMessage(error) });
    });
    if (isTemporary) this.confirmedForNow.add(hashOf(key, path));
    else await writeDurably(join(this.folder, hashOf(key, path)), path);
    return { path, key };
  }

  async list(chat: RequestChat): Promise<KeptFileState[]> {
    return (await this.read(chat)).map(({ sent, ...file }) => ({ ...file, tokens: sent.tokens }));
  }

  async sections(chat: RequestChat): Promise<Section[]> {
    const files = await this.read(chat);
    // A file that both the chat and its project keep is sent once.
    const best = new Map<string, Section>();
    for (const { path, isConfirmed, sent } of files) if (isConfirmed || !best.has(path)) best.set(path, sent);
    return [...best.values()];
  }

  private async read({ project, settings }: RequestChat): Promise<ReadFile[]> {
    const shared = project ? await this.ofProject(project) : [];
    return Promise.all([
      ...shared.map((file) => this.readOne(file, 'project')),
      ...(settings?.files ?? []).map((file) => this.readOne(file, 'chat')),
    ]);
  }

  private async readOne({ path, key }: KeptFile, owner: KeptFileState['owner']): Promise<ReadFile> {
    const file = { path, key, owner, isConfirmed: this.isConfirmed({ path, key }) };
    if (!file.isConfirmed)
      return { ...file, sent: section('file', path, '', 'Not read until you confirm it') };
    try {
      const text = `<file path=${JSON.stringify(path)}>\n${await readKeptFile(path)}\n</file>`;
      return { ...file, sent: section('file', path, text) };
    } catch (error) {
      const cause = errorMessage(error);
      const problem = `${path} is kept in context, and cannot be read. ${cause} Mend it, or remove it under /files.`;
      return { ...file, problem: cause, sent: { ...section('file', path, ''), problem } };
    }
  }

  private isConfirmed({ path, key }: KeptFile): boolean {
    if (!key) return false;
    return this.confirmedForNow.has(hashOf(key, path)) || existsSync(join(this.folder, hashOf(key, path)));
  }
}

type ReadFile = Omit<KeptFileState, 'tokens'> & { sent: Section };

const CAUSES: Record<string, 'keptFileMissing' | 'keptFileForbidden' | 'keptFileNotText'> = {
  ENOENT: 'keptFileMissing',
  ENOTDIR: 'keptFileMissing',
  EACCES: 'keptFileForbidden',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'keptFileNotText',
};

/** Whole or not at all. The error gives the cause in words for the user. */
export async function readKeptFile(path: string): Promise<string> {
  try {
    if (!isAbsolute(path)) throw coded('notFullPath');
    const stats = await stat(path);
    // Opening a pipe or a device could wait for ever.
    if (!stats.isFile()) throw coded(stats.isDirectory() ? 'keptFileIsFolder' : 'keptFileNotPlain');
    if (stats.size > MAX_DOCUMENT_CHARACTERS)
      throw coded('fileTooLarge', { limit: megabytes(MAX_DOCUMENT_CHARACTERS) });
    const bytes = await readFile(path);
    const text = decodeText(bytes, { fatal: true });
    if (text.includes('\0')) throw coded('keptFileNotText');
    return text.replace(/\r\n?/g, '\n');
  } catch (cause) {
    const code = CAUSES[errorCode(cause) ?? ''];
    throw code ? coded(code, { cause }) : cause;
  }
}
