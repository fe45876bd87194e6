import { z } from 'zod';
import { chatId } from '../chat/schema';
import type { Problem } from '../import-report';
import { nothing, takes } from './call';

/** A daily backup, or one of its chats. To restore it, give it to `import.run`. */
export const backupChoice = z.object({ id: z.string(), chat: chatId.optional() });
export type BackupChoice = z.infer<typeof backupChoice>;

export interface ListedBackup {
  id: string;
  time: string;
  chats: number;
  /** What could not be read when it was made. */
  failed: Problem[];
  /** False if another library or computer made it. */
  isOwn: boolean;
}

export interface BackupList {
  daily: boolean;
  folder: string;
  /** The newest first. */
  backups: ListedBackup[];
  /** The folders that still hold something that was erased. */
  erasingIn: { path: string; isAway: boolean }[];
}

export interface BackupContents {
  chats: { id: string; title: string; updated: string; isHere: boolean }[];
  /** How many match, which may be more than are listed. */
  total: number;
}

export interface BackupEvents {
  'backups.changed': null;
}

export const backupCalls = {
  'backups.list': takes(nothing).returns<BackupList & { isRunning: boolean; problem?: string }>(),
  'backups.chats': takes(z.object({ id: z.string(), query: z.string() })).returns<BackupContents>(),
  'backups.run': takes(nothing).returns(),
  'backups.setDaily': takes(z.boolean()).returns(),
  'backups.chooseFolder': takes(nothing).returns(),
};
