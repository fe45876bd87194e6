import { plural } from './base/text';
import type { Problem } from './import-report';

/** PDF is missing here because only the window can draw one. */
export const FILE_FORMATS = ['markdown', 'html', 'json', 'yaicli', 'aico', 'localgpt', 'dotaios'] as const;
export const EXPORT_FORMATS = [...FILE_FORMATS, 'pdf'] as const;

export type FileFormat = (typeof FILE_FORMATS)[number];
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const SHARE_FORMATS = ['markdown', 'html', 'pdf', 'word'] as const;
/** What a shared part holds only if the user asks for it. */
export const SHARE_EXTRAS = ['reasoning', 'tools', 'quoted', 'secrets'] as const;

export type ShareFormat = (typeof SHARE_FORMATS)[number];
export type ShareExtra = (typeof SHARE_EXTRAS)[number];

export interface ExportProgress {
  done: number;
  total: number;
}

export interface ExportReport {
  /** Counts chats, or in a backup files. */
  exported: number;
  /** The file that was written, or the folder when there are several. */
  path: string;
  failed: Problem[];
  /** The private chats that an export of all passed over, if any. */
  leftOut?: number;
  cancelled: boolean;
}

export function describeExport({ exported, failed, leftOut, cancelled }: ExportReport): string {
  const failures = failed.length > 0 ? `, ${failed.length.toLocaleString('en')} failed` : '';
  const kept = leftOut ? `, ${plural(leftOut, 'private chat')} left out` : '';
  return `${cancelled ? 'Cancelled: ' : ''}${plural(exported, 'chat')} exported${kept}${failures}`;
}

export function describeBackup({ exported, cancelled }: ExportReport): string {
  return cancelled ? 'Cancelled: no backup was made' : `${plural(exported, 'file')} backed up`;
}
