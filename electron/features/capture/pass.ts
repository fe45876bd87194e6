import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt, memoize } from 'es-toolkit';
import { errorCode, errorMessage } from '#shared/base/errors';
import type { CaptureTool } from '#shared/capture';
import { CODING_AGENTS } from '#shared/chat/agents';
import type { Action, Chat } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import type { Problem } from '#shared/import-report';
import { emptyReport, type ImportReport } from '#shared/import-report';
import { AGENTS } from '../../formats/agents/agent-list';
import { fileOf, sessionsIn } from '../../formats/agents/database';
import type { Relatives } from '../../formats/agents/relatives';
import { chatIdOf, opensPrivately, type Session, sessionChat } from '../../formats/agents/session';
import type { Reading } from '../../formats/reading/reader';
import { CaptureLedger, type TranscriptNotes } from '../../store/capture-ledger';
import { listChats } from '../../store/index/list';
import { batchesOf } from '../../store/library/batches';
import { readDeletedRecord } from '../../store/library/deleted';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { makePrivate } from '../../store/library/organise';
import { writeChanges } from '../../store/library/save';
import { stampFrom } from '../../system/files';
import { hashOf } from '../../system/hash';
import { Intake } from '../import/intake';
import { isStale, READER_VERSION } from '../import/mend';
import { Places } from './places';
import { readTranscript, relativesUnder } from './read-transcript';
import { leftOutBy, readCaptureSettings } from './settings';
import { placeOf, rootOf, scanTool } from './tools';

const UNKNOWN_OPENING =
  'It was not saved, because it goes on from a session that is gone and may have been private. To save it, import it.';

export interface Transcript {
  tool: CaptureTool;
  path: string;
}

/** Saves what is new in these transcripts, or in all those of the tools that are on. The index must be current. */
export async function capturePass(library: Library, only?: Transcript[]): Promise<ImportReport> {
  const report = emptyReport();
  const transcripts = only ?? allTranscripts(library, report.failed);
  const { tools } = readCaptureSettings(library.home);
  if (Object.keys(tools).length === 0) return report;
  using ledger = new CaptureLedger(library.home);
  await reviewChats(library, ledger, report.failed);
  const pass = new Pass(library, ledger, report);
  for (const batch of batchesOf(transcripts)) await pass.save(batch);
  return report;
}

/** How many chats capture has made private since the user was last told. */
export function takeMadePrivate({ home }: Library): number {
  using ledger = new CaptureLedger(home);
  return ledger.takeUntold();
}

function allTranscripts({ home }: Library, failed: Problem[]): Transcript[] {
  const { tools } = readCaptureSettings(home);
  return CODING_AGENTS.flatMap((tool) => {
    const root = tools[tool]?.root;
    if (!root) return [];
    const { transcripts, unreadable } = scanTool(tool, root);
    failed.push(...unreadable);
    return transcripts.map((path) => ({ tool, path }));
  });
}

interface News {
  entry?: TranscriptNotes;
  reading?: Reading;
  /** A chat that must be private, if it is in the library at all. */
  withheld?: string;
}

class Pass {
  private readonly intake: Intake;
  private readonly places: Places;
  private readonly relativesIn = memoize((tool: CaptureTool): Relatives => {
    const settings = readCaptureSettings(this.library.home);
    return relativesUnder(tool, rootOf(settings, tool), async (path) => {
      const { bookmark } = this.notesOn(tool, path);
      const { session } = await readTranscript(AGENTS[tool], path, bookmark, this.levelOf(tool).keep);
      return { ...session, cwd: placeOf(settings, tool, path)?.folder ?? session.cwd };
    });
  });

  /** The stamps of each database's sessions. */
  private readonly stamps = new Map<string, Map<string, string>>();

  /** One pass reads at one level throughout. */
  private readonly levelOf = memoize((tool: CaptureTool) => {
    const { keep, keepSince } = readCaptureSettings(this.library.home).tools[tool] ?? {};
    return { keep, keepSince };
  });

  constructor(
    private readonly library: Library,
    private readonly ledger: CaptureLedger,
    private readonly report: ImportReport,
  ) {
    this.intake = new Intake(library, report);
    this.places = new Places(library.home);
  }

  /** The ledger hears of a transcript only once its chat is on disk. */
  async save(transcripts: Transcript[]): Promise<void> {
    const { failed } = this.report;
    const failedBefore = failed.length;
    const entries = new Map<string, TranscriptNotes>();
    const damage: Problem[] = [];
    const renamed: Chat[] = [];
    const secret: string[] = [];
    for (const { tool, path } of transcripts) {
      const known = this.notesOn(tool, path);
      const { entry, reading, withheld } = await this.read(tool, path, known, damage).catch((error): News => {
        if (errorCode(error) !== 'ENOENT') failed.push({ source: path, reason: errorMessage(error) });
        return {};
      });
      if (entry) entries.set(path, entry);
      if (withheld) secret.push(withheld);
      if (reading) await this.intake.add(reading, path);
      if (reading && known.title && known.title !== entry?.title) renamed.push(reading.chat);
    }
    await this.intake.flush();
    this.ledger.noteMadePrivate([
      ...this.intake.madePrivateIds.splice(0),
      ...(await makePrivate(this.library, secret, failed)),
    ]);
    for (const chat of renamed) await this.retitle(chat);
    for (const { source, reason } of failed.slice(failedBefore)) {
      const path = transcripts.findLast((each) => source.startsWith(each.path))?.path;
      if (path) entries.set(path, { stamp: undefined, problem: reason });
    }
    this.ledger.update(entries);
    failed.push(...damage);
  }

  private async read(
    tool: CaptureTool,
    path: string,
    known: TranscriptNotes,
    damage: Problem[],
  ): Promise<News> {
    const stats = statSync(fileOf(path));
    const stamp = this.storedStamp(tool, path) ?? stampFrom(stats);
    const relatives = this.relativesIn(tool);
    const nameOf = async (id?: string): Promise<string> =>
      hashOf(Object.values(await relatives.factsOf(id, path)).join());
    const isRenamed = known.name !== (await nameOf(known.session));
    if (stamp === known.stamp && !isRenamed) return this.unchanged(known);
    const { keep, keepSince } = this.levelOf(tool);
    const { cwd: named } = await relatives.factsOf(undefined, path);
    const placed = named
      ? { folder: named, isProject: true }
      : placeOf(readCaptureSettings(this.library.home), tool, path);
    if (!this.isWanted(tool, placed?.folder ?? known.folder)) return {};

    const {
      session: own,
      hasNews,
      bookmark,
      damage: damaged,
    } = await readTranscript(AGENTS[tool], path, known.bookmark, keep);
    const id = own.id ?? basename(path).replace(/\.json.*/, '');
    const folder = placed?.folder ?? own.cwd;
    if (!this.isWanted(tool, folder)) return { entry: { folder } };
    const name = await nameOf(id);
    const entry: TranscriptNotes = {
      ...known,
      folder,
      version: READER_VERSION,
      keepSince,
      session: id,
      name,
      stamp,
      bookmark,
      problem: undefined,
    };
    if (own.isSubagent) return { entry };

    const cleared = hashOf(JSON.stringify([own.sources, own.lacksOpening]));
    const isCleared = cleared === known.cleared;
    const earlier = isCleared ? [] : (await relatives.lineageOf(own, path)).slice(1);
    const refusal = await this.refusal(tool, [{ ...own, cwd: folder }, ...earlier], entry, isCleared);
    if (refusal) return refusal;
    damage.push(...damaged);
    if (!hasNews && !isRenamed && known.stamp) return { ...this.unchanged(known), entry };

    const cwd = placed?.isProject ? placed.folder : own.cwd;
    const session = await relatives.whole({ ...own, id, cwd }, path, known.original);
    const original = session.copyId && session.id;
    // Its first prompt is gone, and with no chat to tell, it may have said "private chat".
    session.isPrivate ||= own.isTail && !this.library.index.has(chatIdOf(tool, id));
    const project = await this.places.folderOf(session);
    const reading = await sessionChat(
      tool,
      session,
      { modified: stats.mtime, keep, known: this.storedActions(known) },
      project,
    );
    const { id: chat, title, messages } = reading.chat;
    if (messages.length === 0) return { entry, reading };
    const { library } = this;
    const { index } = library;
    const isDeleted = !index.has(chat) && readDeletedRecord(library, chat) !== undefined;
    const savedAt = isDeleted ? known.savedAt : new Date().toISOString();
    return {
      entry: { ...entry, cleared, original, chat, title: hashOf(title), isDeleted, savedAt },
      reading,
    };
  }

  private storedStamp(tool: CaptureTool, path: string): string | undefined {
    const { database } = AGENTS[tool];
    const file = fileOf(path);
    if (database && !this.stamps.has(file)) this.stamps.set(file, sessionsIn(database, file));
    return this.stamps.get(file)?.get(path);
  }

  /** What becomes of a session that must not be saved, given with those that it goes on from. */
  private async refusal(
    tool: CaptureTool,
    lineage: Session[],
    entry: TranscriptNotes,
    isCleared: boolean,
  ): Promise<News | undefined> {
    const withheld = chatIdOf(tool, entry.session ?? '');
    // The transcript that showed it to be private may have expired since.
    const opening = entry.withheld === withheld ? 'private' : this.openingOf(tool, lineage);
    if (opening === 'private') return { entry: { ...entry, chat: undefined, withheld }, withheld };
    // These may be saved yet, so they are looked at again each time.
    const waiting = { ...entry, stamp: undefined };
    for (const each of lineage) {
      if (this.isWanted(tool, each.cwd) && this.isWanted(tool, await this.places.folderOf(each))) continue;
      // One that this version saved was wanted at the time, and stays as it is.
      const stored = loadChat(this.library, withheld)?.chat;
      return { entry: waiting, withheld: stored && isStale(stored) && !entry.cleared ? withheld : undefined };
    }
    const isUnknown = opening === 'unknown' && !isCleared;
    return isUnknown ? { entry: { ...waiting, problem: UNKNOWN_OPENING }, withheld } : undefined;
  }

  /** How the conversation began that these sessions are parts of. A chat may tell of one that has expired. */
  private openingOf(tool: CaptureTool, lineage: Session[]): 'private' | 'ordinary' | 'unknown' {
    if (lineage.some(({ isPrivate }) => isPrivate)) return 'private';
    if (lineage.some(({ lacksOpening, said }) => !lacksOpening && said.length > 0)) return 'ordinary';
    const chats = lineage
      .flatMap(
        ({ id, sources }) => sources?.ids?.filter((each) => each !== id && each !== lineage[0]?.id) ?? [],
      )
      .flatMap((id) => loadChat(this.library, chatIdOf(tool, id))?.chat ?? []);
    if (chats.some(hasPrivateOpening)) return 'private';
    return chats.length > 0 || !lineage[0]?.lacksOpening ? 'ordinary' : 'unknown';
  }

  private unchanged({ chat, withheld }: TranscriptNotes): News {
    if (chat) this.report.unchanged++;
    return { withheld };
  }

  /** A merge takes a title only along with new messages, but the tools name a session after its last reply. */
  private async retitle({ id, title }: Chat): Promise<void> {
    const apply = (chat?: Chat): Chat | undefined =>
      chat && !chat.set_at?.title && chat.title !== title ? { ...chat, title } : undefined;
    await this.library.locked((library) => writeChanges(library, [{ id, apply }]));
  }

  /** Asked afresh each time, so that turning a tool off, changing its level or leaving a folder out stops a pass that is under way. */
  private isWanted(tool: CaptureTool, folder: string | undefined): boolean {
    const settings = readCaptureSettings(this.library.home);
    const own = settings.tools[tool];
    return (
      own !== undefined && own.keepSince === this.levelOf(tool).keepSince && !leftOutBy(settings, folder)
    );
  }

  /** Those that an earlier pass saved at this level. */
  private storedActions({ chat, stamp, keepSince }: TranscriptNotes): Map<string, Action> | undefined {
    const stored = chat && stamp && keepSince ? loadChat(this.library, chat)?.chat : undefined;
    if (!stored || stored.keep) return undefined;
    return new Map(stored.messages.flatMap(({ actions = [] }) => actions.map((each) => [each.id, each])));
  }

  /** What was read at another level has to be read again. */
  private notesOn(tool: CaptureTool, path: string): TranscriptNotes {
    const entry = this.trusted(this.ledger.get(path));
    const { keepSince } = this.levelOf(tool);
    return entry.keepSince === keepSince ? entry : { ...entry, stamp: undefined, bookmark: undefined };
  }

  /** A transcript is read afresh if an earlier reader read it, or its chat was saved to another library, or has come back from the Trash. */
  private trusted(entry: TranscriptNotes): TranscriptNotes {
    if (entry.version !== READER_VERSION)
      return { ...entry, stamp: undefined, bookmark: undefined, title: undefined };
    if (!entry.chat) return entry;
    const { library } = this;
    const { index } = library;
    const isStored = index.has(entry.chat);
    const isCurrent = isStored ? !entry.isDeleted : readDeletedRecord(library, entry.chat);
    return isCurrent ? entry : { ...entry, stamp: undefined, bookmark: undefined, chat: undefined };
  }
}

/**
 * A session that should not have been saved may be in the library all the same: an earlier version let it
 * through, or it came in a backup, or it said "private chat" only after a command had had its reply.
 */
export function hasPrivateOpening(chat: Chat): boolean {
  return [chat.messages, activePath(chat)].some((messages) =>
    opensPrivately(messages.map(({ role, content }) => ({ role, text: content }))),
  );
}

/** Once for each version of the readers, finds those whose transcripts may have expired since. */
export async function reviewChats(library: Library, ledger: CaptureLedger, failed: Problem[]): Promise<void> {
  if (ledger.reviewed === READER_VERSION) return;
  const ids = CODING_AGENTS.flatMap((agent) => listChats(library.index, { agent }, 0, -1))
    .map(({ id }) => id)
    .filter((id) => {
      const [, stored] = attempt(() => loadChat(library, id));
      return stored && hasPrivateOpening(stored.chat);
    });
  const failedBefore = failed.length;
  ledger.noteMadePrivate(await makePrivate(library, ids, failed));
  if (failed.length === failedBefore) ledger.reviewed = READER_VERSION;
}
