import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { CaptureTool } from '#shared/capture';
import { CODING_AGENTS } from '#shared/chat/agents';
import type { Chat } from '#shared/chat/schema';
import { emptyReport, type ImportReport, type Problem } from '#shared/import-report';
import { errorMessage } from '#shared/text';
import { type Session, sessionChat } from '../../formats/agents/session';
import type { Reading } from '../../formats/reader';
import { batchesOf } from '../../library/batches';
import { readDeletedRecord } from '../../library/deleted';
import type { Library } from '../../library/library';
import { writeChanges } from '../../library/save';
import { errorCode, stampFrom } from '../../system/files';
import { hashOf } from '../../system/hash';
import { Intake } from '../intake';
import { type Entry, Ledger } from './ledger';
import { readTranscript } from './read-transcript';
import { leftOutBy, readCaptureSettings } from './settings';
import { scanTool, TOOLS } from './tools';

export interface Transcript {
  tool: CaptureTool;
  path: string;
}

/** Saves what is new in these transcripts, or in all those of the tools that are on. The index must be current. */
export async function capturePass(library: Library, only?: Transcript[]): Promise<ImportReport> {
  const report = emptyReport();
  const transcripts = only ?? allTranscripts(library, report.failed);
  if (transcripts.length === 0) return report;
  using ledger = new Ledger(library.home);
  const pass = new Pass(library, ledger, report);
  for (const batch of batchesOf(transcripts)) await pass.save(batch);
  return report;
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
  entry?: Entry;
  reading?: Reading;
}

class Pass {
  private readonly intake: Intake;

  constructor(
    private readonly library: Library,
    private readonly ledger: Ledger,
    private readonly report: ImportReport,
  ) {
    this.intake = new Intake(library, report);
  }

  /** The ledger hears of a transcript only once its chat is on disk. */
  async save(transcripts: Transcript[]): Promise<void> {
    const { failed } = this.report;
    const failedBefore = failed.length;
    const entries = new Map<string, Entry>();
    const damage: Problem[] = [];
    const renamed: Chat[] = [];
    for (const { tool, path } of transcripts) {
      const known = this.trusted(this.ledger.get(path));
      const { entry, reading } = await this.read(tool, path, known, damage).catch((error): News => {
        if (errorCode(error) !== 'ENOENT') failed.push({ source: path, reason: errorMessage(error) });
        return {};
      });
      if (entry) entries.set(path, entry);
      if (reading) await this.intake.add(reading, path);
      if (reading && known.title && known.title !== entry?.title) renamed.push(reading.chat);
    }
    await this.intake.flush();
    for (const chat of renamed) await this.retitle(chat);
    for (const { source, reason } of failed.slice(failedBefore)) {
      const path = transcripts.findLast((each) => source.startsWith(each.path))?.path;
      if (path) entries.set(path, { stamp: undefined, problem: reason });
    }
    this.ledger.update(entries);
    failed.push(...damage);
  }

  private async read(tool: CaptureTool, path: string, known: Entry, damage: Problem[]): Promise<News> {
    const stats = statSync(path);
    const stamp = stampFrom(stats);
    if (stamp === known.stamp) return this.unchanged(known);
    const { format, folderOf } = TOOLS[tool];
    const placed = folderOf?.(path);
    if (!this.isWanted(tool, placed?.folder ?? known.folder)) return {};

    const { session, bookmark, damage: damaged } = await readTranscript(format, path, known.bookmark);
    const folder = placed?.folder ?? session?.cwd ?? known.folder;
    if (!this.isWanted(tool, folder)) return { entry: { folder } };
    damage.push(...damaged);
    const entry: Entry = { ...known, folder, stamp, bookmark, problem: undefined };
    if (!session) return { ...this.unchanged(known), entry };
    if (session.isSubagent || isPrivate(session)) return { entry };

    const id = session.id ?? basename(path).replace(/\.json.*/, '');
    const cwd = placed?.isProject ? placed.folder : session.cwd;
    const reading = await sessionChat(tool, { ...session, id, cwd }, { modified: stats.mtime });
    const { id: chat, title, messages } = reading.chat;
    if (messages.length === 0) return { entry, reading };
    const { index, root } = this.library;
    const isDeleted = index.pathsOf(chat).length === 0 && readDeletedRecord(root, chat) !== undefined;
    const savedAt = isDeleted ? known.savedAt : new Date().toISOString();
    return { entry: { ...entry, chat, title: hashOf(title), isDeleted, savedAt }, reading };
  }

  private unchanged({ chat }: Entry): News {
    if (chat) this.report.unchanged++;
    return {};
  }

  /** A merge takes a title only along with new messages, but the tools name a session after its last reply. */
  private async retitle({ id, title }: Chat): Promise<void> {
    const apply = (chat?: Chat): Chat | undefined =>
      chat && !chat.set_at?.title && chat.title !== title ? { ...chat, title } : undefined;
    await this.library.locked(() => writeChanges(this.library, [{ id, apply }]));
  }

  /** Asked afresh each time, so that turning a tool off or leaving a folder out stops a pass that is under way. */
  private isWanted(tool: CaptureTool, folder: string | undefined): boolean {
    const settings = readCaptureSettings(this.library.home);
    return tool in settings.tools && !leftOutBy(settings, folder);
  }

  /** A transcript is read afresh if its chat was saved to another library, or has come back from the Trash. */
  private trusted(entry: Entry): Entry {
    if (!entry.chat) return entry;
    const { index, root } = this.library;
    const isStored = index.pathsOf(entry.chat).length > 0;
    const isCurrent = isStored ? !entry.isDeleted : readDeletedRecord(root, entry.chat);
    return isCurrent ? entry : { ...entry, stamp: undefined, bookmark: undefined, chat: undefined };
  }
}

function isPrivate({ said }: Session): boolean {
  return /^private chat\b/i.test(said.find(({ role }) => role === 'user')?.text ?? '');
}
