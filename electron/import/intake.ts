import type { Chat } from '#shared/chat/schema';
import type { ImportReport } from '#shared/import-report';
import { errorMessage } from '#shared/text';
import type { Reading, Task } from '../formats/reader';
import { BATCH_SIZE } from '../library/batches';
import { readDeletedRecord } from '../library/deleted';
import type { Library } from '../library/library';
import { mergeChat } from '../library/merge';
import { originOf } from '../library/origin';
import { writeChanges } from '../library/save';
import { Identifier } from './identify';
import { storeFiles } from './store-files';

/** With the count of chats, this bounds both memory and the time for which the lock is held. */
const BATCH_CHARACTERS = 1_000_000;

/** Stores readings in batches, and counts what became of them once they are on disk. */
export class Intake {
  readonly addedIds: string[] = [];
  private batch = new Map<string, { reading: Reading; source: string }>();
  private characters = 0;
  /** Of the chats in the batch that came without an id. */
  private readonly origins = new Set<string>();
  private current?: { source: string; identifier: Identifier };

  constructor(
    private readonly library: Library,
    private readonly report: ImportReport,
  ) {}

  async add(found: Reading, source: string): Promise<void> {
    if (found.chat.messages.length === 0) {
      this.report.empty++;
      return;
    }
    const reading = found.isIdentified ? found : await this.identified(found, source);
    if (this.batch.has(reading.chat.id)) await this.flush();
    if (reading.files && !readDeletedRecord(this.library.root, reading.chat.id))
      this.report.failed.push(...(await storeFiles(this.library, reading, source)));
    this.batch.set(reading.chat.id, { reading, source });
    for (const { content } of reading.chat.messages) this.characters += content.length;
    if (this.batch.size >= BATCH_SIZE || this.characters >= BATCH_CHARACTERS) await this.flush();
  }

  async run(task: Task, source: string): Promise<void> {
    await this.flush();
    try {
      const count = await task.run(this.library);
      const { others } = this.report;
      if (count > 0) this.report.others = { ...others, [task.noun]: (others?.[task.noun] ?? 0) + count };
    } catch (error) {
      this.report.failed.push({ source, reason: errorMessage(error) });
    }
  }

  /** The next reading is from another source, even if that has the same name. */
  endSource(): void {
    this.current = undefined;
  }

  async flush(): Promise<void> {
    const batch = [...this.batch.values()];
    if (batch.length === 0) return;
    this.batch = new Map();
    this.characters = 0;
    this.origins.clear();
    const changes = batch.map(({ reading }) => ({
      id: reading.chat.id,
      apply: (stored: Chat | undefined) => this.merged(stored, reading),
    }));
    const outcomes = await this.library.locked(() => writeChanges(this.library, changes));

    batch.forEach(({ reading: { chat }, source }, position) => {
      const outcome = outcomes[position];
      if (outcome?.status !== 'fulfilled') {
        this.report.failed.push({
          source: `${source} ("${chat.title}")`,
          reason: errorMessage(outcome?.reason),
        });
        return;
      }
      const { before, after } = outcome.value;
      this.report[!after ? 'skipped' : !before ? 'added' : after === before ? 'unchanged' : 'updated']++;
      if (after && !before) this.addedIds.push(chat.id);
    });
  }

  private async identified(reading: Reading, source: string): Promise<Reading> {
    if (this.current?.source !== source) this.current = { source, identifier: new Identifier(this.library) };
    const origin = originOf(reading.chat);
    // Its kin from an earlier file must be on disk to be found.
    if (this.origins.has(origin) && !this.current.identifier.knows(origin)) await this.flush();
    this.origins.add(origin);
    return { ...reading, chat: { ...reading.chat, id: this.current.identifier.idFor(reading.chat) } };
  }

  private merged(stored: Chat | undefined, { chat, isDated }: Reading): Chat | undefined {
    if (!stored) return readDeletedRecord(this.library.root, chat.id) ? undefined : chat;
    // A file's own time changes when it is merely copied, which is no news about the chat.
    return mergeChat(stored, isDated ? chat : { ...chat, updated: stored.updated });
  }
}
