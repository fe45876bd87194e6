import { plural } from './base/text';

export interface Problem {
  source: string;
  reason: string;
}

const LEFT_OUT_NOUNS = {
  chat: 'Chat',
  line: 'Line',
  file: 'File',
  connection: 'Connection',
};

/** Something in a backup that a restore adds only if the user asks for it. */
export interface LeftOut {
  kind: keyof typeof LEFT_OUT_NOUNS;
  /** The same each time that the backup is restored here. */
  key: string;
  place: string;
  text: string;
}

/** Whether the user has asked for it. If not, it is reported. */
export type IsWanted = (item: LeftOut) => boolean;

export const LEFT_OUT_KINDS = Object.keys(LEFT_OUT_NOUNS);
export const LEFT_OUT =
  'Not restored: what you have since removed or rewritten, and what would run a program or reach a new address.';

export const originOf = ({ kind, place }: LeftOut): string => `${LEFT_OUT_NOUNS[kind]} · ${place}`;

/** Counts chats, and only what is already on disk. */
export interface ImportReport {
  added: number;
  updated: number;
  unchanged: number;
  empty: number;
  /** Chats that the user had deleted. */
  skipped: number;
  /** Stored chats that turned out to come from something private. */
  madePrivate?: number;
  /** What came in besides chats, by its noun: `{ 'memory note': 3 }`. */
  others?: Record<string, number>;
  leftOut?: LeftOut[];
  failed: Problem[];
  /** Files beside the chats, in a folder or archive, that hold none. */
  ignored: Problem[];
  cancelled: boolean;
}

export function emptyReport(): ImportReport {
  return {
    added: 0,
    updated: 0,
    unchanged: 0,
    empty: 0,
    skipped: 0,
    failed: [],
    ignored: [],
    cancelled: false,
  };
}

export interface ImportProgress extends ImportReport {
  /** The file being read. */
  current: string;
  /** From 0 to 1. */
  fraction: number;
}

/** What a pasted text would become. */
export interface ImportPreview {
  chats: number;
  /** The opening of the first chat, with each message shortened. */
  first?: {
    title: string;
    agent: string;
    total: number;
    messages: { id: string; role: string; content: string }[];
  };
  problem?: string;
}

export function describeImport(report: ImportReport): string {
  const counts: [number, string][] = [
    [report.updated, 'updated'],
    [report.unchanged, 'unchanged'],
    [report.empty, 'empty'],
    [report.skipped, 'skipped because you deleted them'],
    [report.madePrivate ?? 0, 'made private'],
    [report.failed.length, 'failed'],
  ];
  const others = counts
    .filter(([count]) => count > 0)
    .map(([count, what]) => `${count.toLocaleString('en')} ${what}`);
  const besides = Object.entries(report.others ?? {}).map(([noun, count]) => `${plural(count, noun)} added`);
  return [`${plural(report.added, 'chat')} added`, ...others, ...besides].join(', ');
}

/** An app whose history is on this computer. */
export interface FoundApp {
  agent: string;
  paths: string[];
  /** One of the terminal tools that few people have, which are listed apart. */
  isOther: boolean;
}
