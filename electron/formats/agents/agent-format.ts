// All that Backscroll knows of one coding agent. A new one is a file here, and a line in `agent-list.ts`.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { fileURLToPath } from 'node:url';
import { attempt } from 'es-toolkit';
import { asText, type Loose } from '#shared/base/json';
import type { CaptureTool } from '#shared/capture';
import type { Keep } from '#shared/chat/actions';
import type { Session, SessionLog } from './session';

export interface AgentFormat {
  agent: CaptureTool;

  // Reading it
  isOwn(record: Loose): boolean;
  /** Recognises a transcript whose first record is too long, or too spread out, to parse from its head. */
  isOwnOpening(head: string): boolean;
  /** `keep` is for the log's `Work`. */
  newLog(path: string, keep?: Keep): SessionLog;
  /** Where on disk the transcripts lie that this one may go on from. */
  kinFolders?(path: string): string[];
  /** Where a session's subagents have their transcripts, from the folder of its own. */
  subagentFolder?(session: string): string;
  /** For a tool that keeps its sessions' titles apart, in its own folder. */
  titlesFile?: string;
  /** A JSON or YAML file near a transcript that has what the transcript lacks. */
  companion?: {
    /** From the transcript's folder. */
    pathFor(transcript: string): string;
    factsIn(value: unknown, transcript: string): Facts;
  };
  database?: SessionDatabase;
  /** For a tool that also writes transcripts as plain text: how one begins, and the records that it stands for. */
  asText?: { opening: RegExp; records(text: string): Loose[] };
  /** The first release took its transcripts for lists of messages, and stored their tools' output. */
  wasMisread?: boolean;

  // Finding it
  defaultRoot(): string;
  /** Where else it may keep sessions, such as inside an editor. */
  otherRoots?(): string[];
  /** The folders that lead to transcripts, and the transcripts, as paths from a root. Subagents' are left out. */
  folders: RegExp;
  transcripts: RegExp;
  /** For a tool whose transcripts do not name their project folder. Where in doubt, it is one of `leftOut`. */
  folderOf?(transcript: string, leftOut: string[]): Place;
  /** The part of a session's id that its transcript's path holds, if not all. */
  pathHolds?(id: string): string;

  // Working with it
  hooks?: AgentHooks;
  /** The command that reopens a session, in its folder. */
  resume(id: string): string;
  /** What gives it our MCP server, if it can use one. */
  connect?(server: McpServer): { line: string; file?: string };
}

/** Where nothing says which project it is, the tool's own folder for it stands in, so that it can be left out. */
export interface Place {
  folder: string;
  isProject: boolean;
}

export type Facts = Pick<Session, 'cwd' | 'title' | 'date'>;

/** For a tool that keeps all its sessions in one SQLite file. */
export interface SessionDatabase {
  /** Tells it from other databases, by its path. */
  name: RegExp;
  /** `stamp` changes whenever the session does. */
  sessions(database: DatabaseSync): { id: string; stamp: string }[];
  /** What a log is given of one session. */
  records(database: DatabaseSync, id: string): Iterable<Loose>;
}

/** For a tool whose hooks are set as Claude Code's are. */
export interface AgentHooks {
  /** In its root. */
  file: string;
  afterReply: string;
  /** A reply that was interrupted sets off no hook of its own. */
  atEnd?: string;
}

/** How to start our MCP server. */
export interface McpServer {
  command: string;
  args: string[];
  /** Words as the user's shell takes them. */
  quoted(...words: string[]): string;
}

/** For the many tools whose command takes the server's after two dashes. */
export const addedBy =
  (opening: string): AgentFormat['connect'] =>
  ({ command, args, quoted }) => ({ line: `${opening} backscroll -- ${quoted(command, ...args)}` });

/** For the tools that take JSON in Claude Desktop's form. */
export const mcpServersJson = ({ command, args }: McpServer): string =>
  JSON.stringify({ mcpServers: { backscroll: { command, args } } }, null, 2);

/** A folder in the user's home, unless a variable has moved it. */
export const homeFolder = (path: string, moved?: string): string => resolve(moved || join(homedir(), path));

/** Where an editor of VS Code's family keeps its user's data. */
export function editorFolder(editor: string): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  const settings =
    process.platform === 'darwin'
      ? homeFolder('Library/Application Support')
      : homeFolder('.config', process.platform === 'win32' ? APPDATA : XDG_CONFIG_HOME);
  return join(settings, editor, 'User');
}

/** Editors name a folder by its address, which for a remote one is no file's. */
export function folderAt(address: unknown): string | undefined {
  const text = asText(address);
  const url = text && /^[\w-]{2,}:\/\//.test(text) ? URL.parse(text) : null;
  const [, path] = attempt(() =>
    !url ? text : url.protocol === 'file:' ? fileURLToPath(url) : decodeURIComponent(url.pathname),
  );
  return path
    ?.replace(/^\/?([a-z]):/i, (_all, drive) => `${drive.toUpperCase()}:`)
    .replace(/(?<=\w)[\\/]$/, '');
}
