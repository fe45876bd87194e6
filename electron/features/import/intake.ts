import { sumBy, uniq } from 'es-toolkit';
import { imageTypeOf } from '#shared/attachment-limits';
import { errorCode, errorMessage } from '#shared/base/errors';
import type { Keep } from '#shared/chat/actions';
import type { Chat } from '#shared/chat/schema';
import type { ImportReport, LeftOut, Problem } from '#shared/import-report';
import type { Misread, Reading, Task } from '../../formats/reading/reader';
import { originOf } from '../../store/chats/origin';
import { fullEntryOf } from '../../store/index/index-writer';
import { storeAttachment } from '../../store/library/attachments';
import { BATCH_SIZE } from '../../store/library/batches';
import { readChatFile } from '../../store/library/chat-file';
import { asPrivateAs, readDeletedRecord } from '../../store/library/deleted';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { makePrivate } from '../../store/library/organise';
import { recordPath, removeOwnFile } from '../../store/library/own-files';
import { indexWritten, type Written, writeFiles } from '../../store/library/save';
import { trashPath } from '../../store/library/trash-files';
import { projectRecords } from '../../store/notes/project-records';
import { restoreChats } from '../../store/trash/trash';
import { raisedTo } from '../../store/work/trim-work';
import { inItsProject } from '../projects/folders';
import { offerSetUp } from '../projects/set-up';
import { Identifier } from './identify';
import { isStale, withReading } from './mend';
import { EarlierReadings, withCopyJoined } from './same-chat';

/** With the count of chats, this bounds both memory and the time for which the lock is held. */
const BATCH_CHARACTERS = 1_000_000;

/** With so many batches waiting to be indexed, this thread helps, and with twice as many it waits. */
const BACKLOG = 2;

export interface IntakeOptions {
  /** How much of agents' work the user asks for now, even of chats from which they had erased it. */
  keep?: Keep;
  /** Brings back chats that the user deleted, which are otherwise skipped. */
  restoreDeleted?: boolean;
  /** Keys, or whole kinds, of what a restore would otherwise leave out. */
  bringBack?: string[];
  /** Told of each such thing before it is brought back. */
  onBringBack?: (item: LeftOut) => void;
  /** Indexes a full batch on another thread, while the next is being read. */
  indexElsewhere?: (written: Written[]) => Promise<void>;
}

/** Stores readings in batches, and counts what became of them once they are on disk. */
export class Intake {
  readonly addedIds: string[] = [];
  readonly madePrivateIds: string[] = [];
  private batch = new Map<string, { reading: Reading; source: string }>();
  /** The agents' sessions so far, which may not be in the index yet. */
  private readonly sessions = new Set<string>();
  private characters = 0;
  /** The ids of the chats in the batch, and the origins of those that came without one. */
  private names = new Set<string>();
  /** Batches that are on disk, but perhaps not yet in the index. */
  private readonly backlog: { names: Set<string>; indexed: Promise<void> }[] = [];
  /** How many of those are not. */
  private waiting = 0;
  private readonly leftOut = new Set<string>();
  private readonly earlier: EarlierReadings;
  private wanted?: Set<string>;
  private current?: { source: string; identifier: Identifier };

  constructor(
    private readonly library: Library,
    private readonly report: ImportReport,
    private readonly options: IntakeOptions = {},
  ) {
    this.earlier = new EarlierReadings(library);
  }

  async add(found: Reading, source: string): Promise<void> {
    if (found.chat.messages.length === 0) {
      this.report.empty++;
      return;
    }
    const reading = await this.placed(found, source).catch((error) => {
      // The stored chat that it may continue is out of reach.
      if (errorCode(error) !== 'leftUnreadable') throw error;
      this.report.failed.push({ source, reason: error.message });
    });
    if (!reading) return;
    if (this.isUnindexed(reading.chat.id)) await this.flush();
    this.names.add(reading.chat.id);
    if (reading.forkOf) this.sessions.add(reading.chat.id);
    if (reading.files && !this.staysDeleted(reading.chat.id))
      this.report.failed.push(...(await storeFiles(this.library, reading, source)));
    // Without its files, whose bytes a reader may be holding.
    this.batch.set(reading.chat.id, { reading: { ...reading, files: undefined }, source });
    for (const { content, attachments = [], actions = [] } of reading.chat.messages)
      this.characters +=
        content.length + JSON.stringify(actions).length + sumBy(attachments, ({ text = '' }) => text.length);
    if (this.batch.size >= BATCH_SIZE || this.characters >= BATCH_CHARACTERS)
      await this.store(this.options.indexElsewhere);
  }

  async run(task: Task, source: string): Promise<void> {
    await this.flush();
    try {
      const count = await task.run(this.library, (item) => this.isWanted(item));
      const { others } = this.report;
      if (count > 0) this.report.others = { ...others, [task.noun]: (others?.[task.noun] ?? 0) + count };
    } catch (error) {
      this.report.failed.push({ source, reason: errorMessage(error) });
    }
  }

  /** What an earlier reader made of the file may hold secrets and tools' output, so it becomes private. */
  async withhold(misread: Misread, source: string): Promise<void> {
    try {
      const ids = await this.earlier.madeFrom(misread);
      if (ids.length === 0) return;
      await this.flush();
      for (const id of await makePrivate(this.library, ids, this.report.failed)) this.countMadePrivate(id);
    } catch (error) {
      this.report.failed.push({ source, reason: errorMessage(error) });
    }
  }

  /** The next reading is from another source, even if that has the same name. */
  endSource(): void {
    this.current = undefined;
  }

  /** Afterwards, everything that was added is on disk and in the index. */
  async flush(): Promise<void> {
    for (const { indexed } of this.backlog.splice(0)) await indexed;
    await this.store();
  }

  private isWanted(item: LeftOut): boolean {
    const { bringBack = [], restoreDeleted } = this.options;
    this.wanted ??= new Set(restoreDeleted ? [...bringBack, 'chat'] : bringBack);
    if (this.wanted.has(item.key) || this.wanted.has(item.kind)) {
      this.options.onBringBack?.(item);
      return true;
    }
    // Several backups may hold it.
    if (this.leftOut.has(item.key)) return false;
    this.leftOut.add(item.key);
    this.report.leftOut ??= [];
    this.report.leftOut.push(item);
    if (item.kind === 'chat') this.report.skipped++;
    return false;
  }

  private isUnindexed(name: string): boolean {
    return this.names.has(name) || this.backlog.some(({ names }) => names.has(name));
  }

  private async store(indexElsewhere?: IntakeOptions['indexElsewhere']): Promise<void> {
    const { library, names } = this;
    const batch = [...this.batch.values()];
    if (batch.length === 0) return;
    this.batch = new Map();
    this.characters = 0;
    this.names = new Set();
    const revived = await this.revive(batch.map(({ reading }) => reading.chat.id));
    const projects = projectRecords(library);
    const changes = batch.map(({ reading }) => ({
      id: reading.chat.id,
      apply: (stored: Chat | undefined) =>
        this.merged(stored, { ...reading, chat: inItsProject(library, projects, reading.chat) }),
    }));
    const { outcomes, written } = await library.locked(async (library) => {
      const result = await writeFiles(library, changes);
      for (const outcome of result.outcomes) {
        const added = outcome.status === 'fulfilled' && !outcome.value.before && outcome.value.after;
        if (added) await removeOwnFile(library, recordPath(added.id));
      }
      return result;
    });
    await offerSetUp(
      library,
      batch.flatMap(
        ({ reading }, at) =>
          (outcomes[at]?.status === 'fulfilled' && outcomes[at].value.after && reading.setUp) || [],
      ),
    ).catch((error) => this.report.failed.push({ source: 'Your set-up', reason: errorMessage(error) }));
    if (indexElsewhere && written.length > 0) {
      // Making entries is a third of an import, and falls to whichever thread would otherwise wait.
      const isBehind = this.waiting >= BACKLOG;
      this.waiting++;
      const indexed = indexElsewhere(
        isBehind ? written.map((each) => ({ ...each, content: fullEntryOf(each.content) })) : written,
      );
      // A failure is thrown when its turn comes to be awaited.
      indexed.catch(() => {}).then(() => this.waiting--);
      if (this.backlog.push({ names, indexed }) > 2 * BACKLOG) await this.backlog.shift()?.indexed;
    } else indexWritten(library, written);

    batch.forEach(({ reading: { chat, omitted }, source }, position) => {
      const outcome = outcomes[position];
      if (outcome?.status !== 'fulfilled') {
        this.report.failed.push({
          source: `${source} ("${chat.title}")`,
          reason: errorMessage(outcome?.reason),
        });
        return;
      }
      const { after } = outcome.value;
      const before = revived.includes(chat.id) ? undefined : outcome.value.before;
      this.report[!after ? 'skipped' : !before ? 'added' : after === before ? 'unchanged' : 'updated']++;
      if (after && !before) this.addedIds.push(chat.id);
      if (omitted && after?.private && before && !before.private) this.countMadePrivate(chat.id);
    });
  }

  private countMadePrivate(id: string): void {
    this.madePrivateIds.push(id);
    this.report.madePrivate = (this.report.madePrivate ?? 0) + 1;
  }

  private staysDeleted(id: string): boolean {
    const record = readDeletedRecord(this.library, id);
    return !!record && !record.import_again && !this.options.restoreDeleted;
  }

  /** One that is still in the Trash comes back with all that the user did to it. */
  private async revive(ids: string[]): Promise<string[]> {
    // One that cannot be read stays there, and the import goes on without it.
    const trashed = ids.filter(
      (id) => !this.staysDeleted(id) && readChatFile(this.library, trashPath(id))?.chat,
    );
    await restoreChats(this.library, trashed).catch(() => {});
    return trashed;
  }

  /** Under the id of the stored chat that it belongs to, if there is one. */
  private async placed(found: Reading, source: string): Promise<Reading> {
    const reading = this.earlier.placed(found.isIdentified ? found : await this.identified(found, source));
    if (!reading.copyId) return reading;
    await this.flush();
    return withCopyJoined(this.library, reading, reading.copyId);
  }

  private async identified(reading: Reading, source: string): Promise<Reading> {
    if (this.current?.source !== source) this.current = { source, identifier: new Identifier(this.library) };
    const origin = originOf(reading.chat);
    // Chats of its origin from an earlier file must be in the index to be found.
    if (this.isUnindexed(origin) && !this.current.identifier.knows(origin)) await this.flush();
    this.names.add(origin);
    return { ...reading, chat: { ...reading.chat, id: this.current.identifier.idFor(reading.chat) } };
  }

  private merged(stored: Chat | undefined, reading: Reading): Chat | undefined {
    const { library } = this;
    const chat = { ...reading.chat };
    const isPrivate = (id: string): unknown =>
      (loadChat(library, id)?.chat ?? readDeletedRecord(library, id))?.private;
    if (reading.forkOf?.some(isPrivate)) chat.private = true;
    // A file's own time changes when it is merely copied, which is no news about the chat.
    if (stored && !reading.isDated && !hasGoneOn(reading, stored)) chat.updated = stored.updated;
    if (!stored && this.staysDeleted(chat.id)) return undefined;
    let merged = withReading(stored && reading.omitted ? raisedTo(this.options.keep, stored) : stored, {
      ...reading,
      chat,
    });
    // So that it follows if one of them is made private later.
    const origins = reading.forkOf?.filter((id) => this.sessions.has(id) || library.index.has(id));
    if (merged !== stored && origins?.length) merged = { origins: uniq(origins), ...merged };
    return stored ? merged : asPrivateAs(readDeletedRecord(library, chat.id), merged);
  }
}

/** Whether a session that is known by its id ends in a message that is new. */
const hasGoneOn = ({ chat, omitted }: Reading, stored: Chat): boolean =>
  Boolean(omitted && chat.source_id) &&
  !isStale(stored) &&
  !stored.messages.some(({ id }) => id === chat.leaf);

/** Stores a reading's attachments and names them in its chat. One that fails stays a name without a file. */
export async function storeFiles(library: Library, reading: Reading, source: string): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { attachment, load } of reading.files ?? []) {
    try {
      const bytes = await load();
      // Exports rename and re-encode pictures, so only the bytes tell. A file that was ours keeps its name.
      const image = attachment.file ? undefined : imageTypeOf(bytes);
      if (image) attachment.media_type = `image/${image}`;
      const name = attachment.file ?? (image ? `image.${image}` : attachment.name);
      attachment.file = await storeAttachment(library, reading.chat.id, name, bytes);
    } catch (error) {
      problems.push({ source: `${source}, attachment "${attachment.name}"`, reason: errorMessage(error) });
    }
  }
  return problems;
}
