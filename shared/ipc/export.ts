import { z } from 'zod';
import { chatId } from '../chat/schema';
import {
  EXPORT_FORMATS,
  type ExportProgress,
  type ExportReport,
  SHARE_EXTRAS,
  SHARE_FORMATS,
} from '../export';
import type { SyncStatus } from '../sync';
import { nothing, takes } from './call';

/** Exchanges are named by their first message. */
const part = z.object({
  chat: chatId,
  exchanges: z.array(z.string()),
  include: z.array(z.enum(SHARE_EXTRAS)),
});
export type SharedPart = z.infer<typeof part>;

export interface SharePreview {
  markdown: string;
  /** Changes with the text. */
  version: string;
  redacted: boolean;
  isPrivate: boolean;
}

export interface ExportEvents {
  'export.progress': ExportProgress;

  /** The status may be different now. */
  'sync.changed': null;
}

/** Main asks the user where to write, so a page never names a path. No report means that they chose none. */
export const exportCalls = {
  /** Without `ids`, every chat that is not private. */
  'export.chats': takes(
    z.object({
      ids: z.array(chatId).optional(),
      includePrivate: z.boolean().optional(),
      includeActions: z.boolean().optional(),
      format: z.enum(EXPORT_FORMATS),
    }),
  ).returns<ExportReport | undefined>(),
  /** How many of these chats, or of all, are private. */
  'export.countPrivate': takes(z.object({ ids: z.array(chatId).optional() })).returns<number>(),
  'export.backup': takes(nothing).returns<ExportReport | undefined>(),
  'export.cancel': takes(nothing).returns(),
  /** Shows the last export in the file manager. */
  'export.reveal': takes(nothing).returns(),

  'share.exchanges': takes(z.object({ chat: chatId })).returns<{ id: string; text: string }[]>(),
  'share.preview': takes(part).returns<SharePreview>(),
  'share.save': takes(z.object({ part, version: z.string(), format: z.enum(SHARE_FORMATS) })).returns<
    ExportReport | undefined
  >(),

  'sync.status': takes(nothing).returns<SyncStatus & { isRunning: boolean }>(),
  /** Null turns sync off. */
  'sync.setRemote': takes(z.string().nullable()).returns(),
  'sync.setAutomatic': takes(z.boolean()).returns(),
  'sync.run': takes(nothing).returns(),
  'sync.settle': takes(z.object({ ids: z.array(z.string()), choice: z.enum(['erase', 'allow']) })).returns(),
};
