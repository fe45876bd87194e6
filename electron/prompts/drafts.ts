import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Chat } from '#shared/chat/schema';
import type { Draft } from '#shared/ipc/composer';
import { entriesOf, errorCode, isLeftover, writeDurably } from '../system/files';
import type { Home } from '../system/home';

const GATHER_MS = 400;

const folderOf = (home: Home): string => join(home.state, 'drafts');
// Apart, so that a keystroke does not rewrite the attachments.
const pathsOf = (home: Home, key: string): Record<keyof Draft, string> => ({
  text: join(folderOf(home), `${key}.txt`),
  files: join(folderOf(home), `${key}.files`),
});

/** What is typed or attached and not yet sent. Changes gather for a moment, and only the last is written. */
export class Drafts {
  /** By path. An empty one removes the file. */
  private readonly unwritten = new Map<string, Buffer>();
  private writing = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly home: Home,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  async get(key: string): Promise<Draft> {
    const paths = pathsOf(this.home, key);
    const [text, files] = await Promise.all([this.read(paths.text), this.read(paths.files)]);
    return { text: text.toString(), files: files.length > 0 ? deserialize(files) : [] };
  }

  set(key: string, { text, files }: Partial<Draft>): void {
    const paths = pathsOf(this.home, key);
    if (text !== undefined) this.unwritten.set(paths.text, Buffer.from(text));
    if (files) this.unwritten.set(paths.files, files.length > 0 ? serialize(files) : Buffer.alloc(0));
    this.timer ??= setTimeout(() => this.flush(), GATHER_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.writing = this.writing.then(async () => {
      for (const [path, bytes] of [...this.unwritten]) await this.write(path, bytes).catch(this.onFailure);
    });
    return this.writing;
  }

  private async write(path: string, bytes: Buffer): Promise<void> {
    await (bytes.length > 0 ? writeDurably(path, bytes) : rm(path, { force: true }));
    if (this.unwritten.get(path) === bytes) this.unwritten.delete(path);
  }

  private async read(path: string): Promise<Buffer> {
    try {
      return this.unwritten.get(path) ?? (await readFile(path));
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
      throw error;
    }
  }
}

export async function eraseDrafts({ home }: { home: Home }, chats: Chat[]): Promise<void> {
  const ids = new Set(chats.map(({ id }) => id));
  // What a kill left half written could be any chat's.
  const erased = entriesOf(folderOf(home)).filter(
    ({ name }) => ids.has(name.slice(0, 16)) || isLeftover(name),
  );
  await Promise.all(erased.map(({ name }) => rm(join(folderOf(home), name), { force: true })));
}
