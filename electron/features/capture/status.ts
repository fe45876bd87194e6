import { existsSync } from 'node:fs';
import { attemptAsync, compact, memoize } from 'es-toolkit';
import type { CaptureTool, ToolStatus } from '#shared/capture';
import { CODING_AGENTS } from '#shared/chat/agents';
import { AGENTS } from '../../formats/agents/agent-list';
import { openingOf, transcriptAt } from '../../formats/agents/relatives';
import type { Session } from '../../formats/agents/session';
import { CaptureLedger, type TranscriptNotes } from '../../store/capture-ledger';
import { countChats } from '../../store/index/list';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { pathKey } from '../../system/files';
import { Places } from './places';
import { readTranscript, relativesUnder } from './read-transcript';
import { type CaptureSettings, leftOutBy, readCaptureSettings, withoutLinks } from './settings';
import { countHoldingMore, levelOf } from './switches';
import { hookStatus } from './tool-hooks';
import { placeOf, rootOf, rootsOf, scanTool } from './tools';

export async function captureStatus(library: Library): Promise<ToolStatus[]> {
  using ledger = new CaptureLedger(library.home);
  const statuses: ToolStatus[] = [];
  for (const tool of CODING_AGENTS) statuses.push(await toolStatus(library, ledger, tool));
  return statuses;
}

async function toolStatus(library: Library, ledger: CaptureLedger, tool: CaptureTool): Promise<ToolStatus> {
  const { home, index } = library;
  const settings = readCaptureSettings(home);
  const root = rootOf(settings, tool);
  const enabled = tool in settings.tools;
  const { transcripts, unreadable: problems } = scanTool(tool, root);
  const { problem: hookProblem, ...hooks } = hookStatus(home, tool, root);
  if (hookProblem) problems.push(hookProblem);
  const roots = rootsOf(tool, root).filter((each) => existsSync(each));
  const entries = await placedEntries(ledger, settings, tool, transcripts);
  for (const [source, { problem }] of entries)
    if (problem && enabled) problems.push({ source, reason: problem });
  const places = new Places(home);
  const folders: string[] = [];
  const placeOfFolder = memoize((path: string) => pathKey(withoutLinks(path)));
  for (const { folder } of entries.values()) {
    // A worktree that was itself left out is listed as itself, so that it can be let back in.
    const path = leftOutBy(settings, folder) ? folder : await places.folderOf({ cwd: folder });
    if (path) folders.push(path);
  }
  const madePrivate = ledger.madePrivate().flatMap((id) => {
    const chat = loadChat(library, id)?.chat;
    return chat?.private && chat.agent === tool ? { id, title: chat.title } : [];
  });
  return {
    tool,
    found: roots.length > 0,
    enabled,
    keep: levelOf(library, tool),
    holdingMore: countHoldingMore(library, tool),
    path: roots[0] ?? root,
    supports: AGENTS[tool].hooks ? ['import', 'follow', 'hook'] : ['import', 'follow'],
    ...hooks,
    sessions: entries.size,
    chats: countChats(index, { agent: tool }),
    lastSaved:
      compact(rootsOf(tool, root).map((each) => ledger.lastSavedUnder(each)))
        .sort()
        .at(-1) ?? null,
    folders: [...Map.groupBy(folders, (path) => placeOfFolder(path)).values()]
      .map(([path = '', ...more]) => ({
        path,
        sessions: 1 + more.length,
        leftOutBy: leftOutBy(settings, path),
      }))
      .sort((a, b) => a.path.localeCompare(b.path)),
    problems,
    madePrivate,
  };
}

/** The ledger's entries for some transcripts, each with its project folder if that can be found. */
async function placedEntries(
  ledger: CaptureLedger,
  settings: CaptureSettings,
  tool: CaptureTool,
  paths: string[],
): Promise<Map<string, TranscriptNotes>> {
  const format = AGENTS[tool];
  const opening = async (path: string): Promise<Session> =>
    path.includes('.jsonl')
      ? openingOf(format, transcriptAt(path), ({ cwd }) => Boolean(cwd))
      : (await readTranscript(format, path)).session;
  const relatives = relativesUnder(tool, rootOf(settings, tool), opening);
  const entries = new Map(paths.map((path) => [path, ledger.get(path)]));
  const learnt = new Map<string, TranscriptNotes>();
  for (const [path, entry] of entries) {
    if (format.folderOf) entry.folder = placeOf(settings, tool, path)?.folder;
    if (entry.folder !== undefined || entry.stamp) continue;
    const { cwd } = await relatives.factsOf(undefined, path);
    // A transcript that cannot be read is reported by the pass that tries to save it.
    const [, session] = cwd ? [] : await attemptAsync(() => opening(path));
    // One that has begun without a folder will never have one.
    entry.folder = cwd ?? session?.cwd ?? (session?.said.length ? '' : undefined);
    if (entry.folder !== undefined) learnt.set(path, { folder: entry.folder });
  }
  ledger.update(learnt);
  return entries;
}
