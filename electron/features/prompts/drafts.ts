import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { inTurns } from '#shared/base/async';
import { errorCode } from '#shared/base/errors';
import { type Draft, type DraftFile, EMPTY_DRAFT, type UnsentPrompt } from '#shared/chat/draft';
import { sourceOf } from '#shared/chat/excerpts';
import { messageLink } from '#shared/chat/message-link';
import type { Chat } from '#shared/chat/schema';
import { entriesOf, isLeftover, writeDurably } from '../../system/files';
import { rm } from '../../system/held-files';
import type { Home } from '../../system/home';

const GATHER_MS = 400;

const folderOf = (home: Home): string => join(home.state, 'drafts');
// A file for each part of a draft, so that a keystroke does not rewrite the attachments.
const pathOf = (home: Home, key: string, part: string): string =>
  join(folderOf(home), `${key}.${part === 'text' ? 'txt' : part}`);

function encode(value: NonNullable<Draft[keyof Draft]>): Buffer {
  if (typeof value === 'string') return Buffer.from(value);
  return Object.keys(value).length > 0 ? serialize(value) : Buffer.alloc(0);
}

/** What is typed or attached and not yet sent. Changes gather for a moment, and only the last is written. */
export class Drafts {
  /** By path. An empty one removes the file. */
  private readonly unwritten = new Map<string, Buffer>();
  private readonly inTurn = inTurns();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly home: Home,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  async get(key: string): Promise<Draft> {
    const parts = Object.entries(EMPTY_DRAFT).map(async ([part, empty]) => {
      const path = pathOf(this.home, key, part);
      const bytes = this.unwritten.get(path) ?? (await readDraftFile(path));
      if (bytes.length === 0) return [part, empty];
      return [part, typeof empty === 'string' ? bytes.toString() : deserialize(bytes)];
    });
    return Object.fromEntries(await Promise.all(parts));
  }

  set(key: string, change: Partial<Draft>): void {
    for (const [part, value] of Object.entries(change))
      if (value !== undefined) this.unwritten.set(pathOf(this.home, key, part), encode(value));
    this.timer ??= setTimeout(() => this.flush(), GATHER_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inTurn(async () => {
      for (const [path, bytes] of [...this.unwritten]) await this.write(path, bytes).catch(this.onFailure);
    });
  }

  private async write(path: string, bytes: Buffer): Promise<void> {
    await (bytes.length > 0 ? writeDurably(path, bytes) : rm(path, { force: true }));
    if (this.unwritten.get(path) === bytes) this.unwritten.delete(path);
  }
}

async function readDraftFile(path: string): Promise<Buffer> {
  try {
    return await readFile(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  }
}

export async function eraseDrafts({ home }: { home: Home }, chats: Chat[]): Promise<void> {
  const ids = new Set(chats.map(({ id }) => id));
  // What a kill left half written could be any chat's.
  const erased = entriesOf(folderOf(home)).filter(
    ({ name }) => ids.has(name.slice(0, 16)) || isLeftover(name),
  );
  await Promise.all(erased.map(({ name }) => rm(join(folderOf(home), name), { force: true })));

  // Another chat's draft may hold their passages.
  const isKept = (file: DraftFile): boolean => !ids.has(sourceOf(file)?.chat ?? '');
  for (const { name } of entriesOf(folderOf(home)).filter((each) => /\.(files|setAside)$/.test(each.name))) {
    const path = join(folderOf(home), name);
    const bytes = await readDraftFile(path);
    if (![...ids].some((id) => bytes.includes(messageLink(id)))) continue;
    const held = deserialize(bytes);
    const kept = name.endsWith('.files')
      ? held.filter(isKept)
      : held.map((prompt: UnsentPrompt) => ({ ...prompt, files: prompt.files.filter(isKept) }));
    await writeDurably(path, encode(kept));
  }
}
