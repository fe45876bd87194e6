import { existsSync } from 'node:fs';
import { attempt, attemptAsync } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import type { CaptureTool, ToolStatus } from '#shared/capture';
import { CODING_AGENTS } from '#shared/chat/agents';
import { openingOf, transcriptAt } from '../../formats/agents/relatives';
import { CaptureLedger, type TranscriptNotes } from '../../store/capture-ledger';
import { countChats } from '../../store/index/list';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { hasHook, hookFile } from './hook';
import { Places } from './places';
import { leftOutBy, readCaptureSettings } from './settings';
import { HOOKED_TOOL } from './switches';
import { rootOf, scanTool, TOOLS } from './tools';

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
  const [hookError, hooked] = attempt(() => tool === HOOKED_TOOL && hasHook(home, root));
  if (hookError) problems.push({ source: hookFile(root), reason: errorMessage(hookError) });
  const entries = await placedEntries(ledger, tool, transcripts);
  for (const [source, { problem }] of entries)
    if (problem && enabled) problems.push({ source, reason: problem });
  const places = new Places(home);
  const folders: string[] = [];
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
    found: existsSync(root),
    enabled,
    path: root,
    supports: tool === HOOKED_TOOL ? ['import', 'follow', 'hook'] : ['import', 'follow'],
    hooked: hooked ?? false,
    sessions: entries.size,
    chats: countChats(index, { agent: tool }),
    lastSaved: ledger.lastSavedUnder(root),
    folders: [...Map.groupBy(folders, (path) => path)]
      .map(([path, { length }]) => ({ path, sessions: length, leftOutBy: leftOutBy(settings, path) }))
      .sort((a, b) => a.path.localeCompare(b.path)),
    problems,
    madePrivate,
  };
}

/** The ledger's entries for some transcripts, each with its project folder if that can be found. */
async function placedEntries(
  ledger: CaptureLedger,
  tool: CaptureTool,
  paths: string[],
): Promise<Map<string, TranscriptNotes>> {
  const { format, folderOf } = TOOLS[tool];
  const entries = new Map(paths.map((path) => [path, ledger.get(path)]));
  const learnt = new Map<string, TranscriptNotes>();
  for (const [path, entry] of entries) {
    if (folderOf) entry.folder = folderOf(path).folder;
    if (entry.folder || entry.stamp) continue;
    // A transcript that cannot be read is reported by the pass that tries to save it.
    const [, opening] = await attemptAsync(() =>
      openingOf(format, transcriptAt(path), ({ cwd }) => Boolean(cwd)),
    );
    entry.folder = opening?.cwd;
    if (entry.folder) learnt.set(path, { folder: entry.folder });
  }
  ledger.update(learnt);
  return entries;
}
