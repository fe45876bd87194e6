import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { CaptureTool } from '#shared/capture';
import { CODING_AGENTS } from '#shared/chat/agents';
import type { ImportReport, Problem } from '#shared/import-report';
import { errorMessage } from '#shared/text';
import { type Session, sessionChat } from '../../formats/agents/session';
import { batchesOf } from '../../library/batches';
import { readDeletedRecord } from '../../library/deleted';
import type { Library } from '../../library/library';
import { errorCode, stampFrom, stampOf } from '../../system/files';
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
  const counts = { added: 0, updated: 0, unchanged: 0, empty: 0, skipped: 0 };
  const report: ImportReport = { ...counts, failed: [], ignored: [], cancelled: false };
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
    try {
      return root ? scanTool(tool, root).transcripts.map((path) => ({ tool, path })) : [];
    } catch (error) {
      failed.push({ source: root ?? tool, reason: errorMessage(error) });
      return [];
    }
  });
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
    for (const transcript of transcripts) {
      try {
        const entry = await this.take(transcript, damage);
        if (entry) entries.set(transcript.path, entry);
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') failed.push({ source: transcript.path, reason: errorMessage(error) });
      }
    }
    await this.intake.flush();
    for (const { source, reason } of failed.slice(failedBefore)) {
      const path = transcripts.findLast((each) => source.startsWith(each.path))?.path;
      if (path) entries.set(path, { stamp: undefined, problem: reason });
    }
    this.ledger.update(entries);
    failed.push(...damage);
  }

  private async take({ tool, path }: Transcript, damage: Problem[]): Promise<Entry | undefined> {
    const known = this.trusted(this.ledger.get(path));
    if (known.stamp === stampOf(path)) {
      if (known.chat) this.report.unchanged++;
      return undefined;
    }
    const { format, folderOf } = TOOLS[tool];
    const placed = folderOf?.(path);
    if (!this.isWanted(tool, placed ?? known.folder)) return undefined;

    const stats = statSync(path);
    const { session, bookmark, damage: damaged } = await readTranscript(format, path, known.bookmark);
    const folder = placed ?? session?.cwd ?? known.folder;
    if (!this.isWanted(tool, folder)) return { folder };
    damage.push(...damaged);
    const entry: Entry = { ...known, folder, stamp: stampFrom(stats), bookmark, problem: undefined };
    if (!session) {
      if (known.chat) this.report.unchanged++;
      return entry;
    }
    if (session.isSubagent || isPrivate(session)) return entry;

    const id = session.id ?? basename(path).replace(/\.json.*/, '');
    const cwd = session.cwd ?? (placed && isStandIn(placed, path) ? undefined : placed);
    const reading = await sessionChat(tool, { ...session, id, cwd }, { modified: stats.mtime });
    await this.intake.add(reading, path);
    const { id: chat, messages } = reading.chat;
    if (messages.length === 0) return entry;
    const isDeleted = readDeletedRecord(this.library.root, chat) !== undefined;
    return { ...entry, chat, savedAt: isDeleted ? known.savedAt : new Date().toISOString() };
  }

  /** Asked afresh each time, so that turning a tool off or leaving a folder out stops a pass that is under way. */
  private isWanted(tool: CaptureTool, folder: string | undefined): boolean {
    const settings = readCaptureSettings(this.library.home);
    return tool in settings.tools && !leftOutBy(settings, folder);
  }

  /** A chat that the library has never heard of was saved to another one. */
  private trusted(entry: Entry): Entry {
    const { index, root } = this.library;
    const isLost = entry.chat && index.pathsOf(entry.chat).length === 0 && !readDeletedRecord(root, entry.chat);
    return isLost ? { ...entry, stamp: undefined, bookmark: undefined, chat: undefined } : entry;
  }
}

const isStandIn = (folder: string, transcript: string): boolean => folder === dirname(dirname(transcript));

function isPrivate({ said }: Session): boolean {
  return /^private chat\b/i.test(said.find(({ role }) => role === 'user')?.text ?? '');
}
