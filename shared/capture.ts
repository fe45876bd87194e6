import { plural } from './base/text';
import type { Keep } from './chat/actions';
import { agentLabel, type CODING_AGENTS } from './chat/agents';
import type { Problem } from './import-report';

export type CaptureTool = (typeof CODING_AGENTS)[number];

export interface ProjectFolder {
  path: string;
  sessions: number;
  /** The folder that the user left out: this one, or one that holds it. */
  leftOutBy?: string;
}

export interface ToolStatus {
  tool: CaptureTool;
  /** Whether it is on this machine. */
  found: boolean;
  enabled: boolean;
  keep: Keep;
  /** Its chats that hold more than that. */
  holdingMore: number;
  /** Where it keeps its files. */
  path: string;
  supports: ('import' | 'follow' | 'hook')[];
  /** Whether our hook is in its settings. */
  hooked: boolean;
  /** Whether any that it should have is not. */
  lacksHook: boolean;
  /** Its transcripts on this machine. */
  sessions: number;
  /** Its chats in the library. */
  chats: number;
  lastSaved: string | null;
  folders: ProjectFolder[];
  problems: Problem[];
  /** Its chats that capture found it should not have saved. */
  madePrivate: { id: string; title: string }[];
}

/** The ways back from a captured chat to its tool. */
export interface Resumption {
  /** Absent when the tool no longer has the session. */
  resumeCommand?: string;
  /** The part in focus, as a prompt for a new session. */
  handOver: string;
}

export function describeSupport({ supports }: ToolStatus): string {
  return supports.includes('hook')
    ? 'Saves each reply, even while Backscroll is closed'
    : 'Saves while Backscroll runs, and catches up when it starts';
}

export function describeMadePrivate(count: number): string {
  return `Capture made ${plural(count, 'saved chat')} private that came from a private session or a left-out folder`;
}

export function isHookMissing({ enabled, lacksHook }: ToolStatus): boolean {
  return enabled && lacksHook;
}

/** Whether there is anything to say of it on this computer. */
export const isPresent = ({ found, enabled, chats }: ToolStatus): boolean => found || enabled || chats > 0;

export function describeAbsent(statuses: ToolStatus[]): string {
  const names = statuses.filter((each) => !isPresent(each)).map(({ tool }) => agentLabel(tool));
  return names.length > 0 ? `Not found on this computer: ${names.join(', ')}.` : '';
}
