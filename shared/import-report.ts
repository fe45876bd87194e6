import { plural } from './text';

export interface Problem {
  source: string;
  reason: string;
}

/** Counts chats, and only what is already on disk. */
export interface ImportReport {
  added: number;
  updated: number;
  unchanged: number;
  empty: number;
  /** Chats that the user had deleted. */
  skipped: number;
  /** What came in besides chats, by its noun: `{ 'memory note': 3 }`. */
  others?: Record<string, number>;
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
    [report.failed.length, 'failed'],
  ];
  const others = counts
    .filter(([count]) => count > 0)
    .map(([count, what]) => `${count.toLocaleString('en')} ${what}`);
  const besides = Object.entries(report.others ?? {}).map(([noun, count]) => `${plural(count, noun)} added`);
  return [`${plural(report.added, 'chat')} added`, ...others, ...besides].join(', ');
}
