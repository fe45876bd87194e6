import { hash } from 'node:crypto';
import { type Dirent, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { attempt } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import { asRecord } from '#shared/base/json';
import type { CaptureTool } from '#shared/capture';
import type { Problem } from '#shared/import-report';
import { claudeCode } from '../../formats/agents/claude-code';
import { codex } from '../../formats/agents/codex';
import { geminiCli } from '../../formats/agents/gemini-cli';
import type { AgentFormat } from '../../formats/agents/session-reader';
import { readJson } from '../../system/files';
import { walkTree } from '../../system/walk-tree';
import type { CaptureSettings } from './settings';

interface Tool {
  format: AgentFormat;
  defaultRoot(): string;
  /** The folders that lead to transcripts, and the transcripts, as paths from the root. Subagents' are left out. */
  folders: RegExp;
  transcripts: RegExp;
  /** For a tool whose transcripts do not name their project folder. */
  folderOf?(transcript: string): { folder: string; isProject: boolean };
  /** The part of a session's id that its file's name holds. */
  nameHolds(id: string): string;
  resume: string;
}

export const TOOLS: Record<CaptureTool, Tool> = {
  'claude-code': {
    format: claudeCode,
    defaultRoot: () => resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')),
    folders: /^projects(\/[^/]+)?$/,
    transcripts: /^projects\/[^/]+\/(?!agent-)[^/]+\.jsonl$/,
    nameHolds: (id) => `${id}.jsonl`,
    resume: 'claude --resume',
  },
  codex: {
    format: codex,
    defaultRoot: () => resolve(process.env.CODEX_HOME || join(homedir(), '.codex')),
    folders: /^(archived_)?sessions(\/\d+){0,3}$/,
    transcripts: /^(archived_)?sessions\/.+\.jsonl(\.zst)?$/,
    nameHolds: (id) => `${id}.jsonl`,
    resume: 'codex resume',
  },
  'gemini-cli': {
    format: geminiCli,
    defaultRoot: () => resolve(process.env.GEMINI_CLI_HOME || homedir(), '.gemini'),
    folders: /^tmp(\/[^/]+(\/chats)?)?$/,
    transcripts: /^tmp\/[^/]+\/chats\/session-[^/]+\.jsonl?$/,
    folderOf: geminiFolder,
    nameHolds: (id) => `-${id.slice(0, 8)}.json`,
    resume: 'gemini --resume',
  },
};

export function rootOf(settings: CaptureSettings, tool: CaptureTool): string {
  return settings.tools[tool]?.root ?? TOOLS[tool].defaultRoot();
}

interface Scan {
  /** As whole paths. */
  transcripts: string[];
  /** Those on the way to transcripts, as paths from the root. */
  folders: string[];
  /** A folder that cannot be listed, such as one left by `sudo`, costs only itself. */
  unreadable: Problem[];
}

export function scanTool(tool: CaptureTool, root: string): Scan {
  const { transcripts, folders: leading } = TOOLS[tool];
  const skips = (entry: Dirent, path: string): boolean =>
    !(transcripts.test(path) && !entry.isDirectory()) && !(leading.test(path) && !entry.isFile());
  const [error, tree] = attempt(() => walkTree(root, { skips }));
  if (!tree)
    return { transcripts: [], folders: [], unreadable: [{ source: root, reason: errorMessage(error) }] };
  const files = new Set(tree.files.map((path) => join(root, path)));
  const folders = ['', ...tree.folders];
  const unreadable = [...tree.failures].map(([path, reason]) => ({ source: join(root, path), reason }));
  // A session may be there twice, and its plain log is the one that goes on.
  const hasPlainLog = (path: string): boolean =>
    !path.endsWith('.jsonl') && files.has(path.replace(/\.json(l\.zst)?$/, '.jsonl'));
  return { transcripts: [...files].filter((path) => !hasPlainLog(path)), folders, unreadable };
}

/** When nothing says where the project is, Gemini's own folder for it stands in, so that it can be left out. */
function geminiFolder(transcript: string): { folder: string; isProject: boolean } {
  const own = dirname(dirname(transcript));
  const [, marked] = attempt(() => readFileSync(join(own, '.project_root'), 'utf8').trim());
  const project = marked || registeredProject(own);
  return { folder: project ?? own, isProject: project !== undefined };
}

function registeredProject(own: string): string | undefined {
  const [, registry] = attempt(() => readJson(join(own, '../../projects.json')));
  const projects = Object.entries(asRecord(asRecord(registry).projects));
  return projects.find(([path, name]) => [name, hash('sha256', path)].includes(basename(own)))?.[0];
}
