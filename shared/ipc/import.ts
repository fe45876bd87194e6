import { z } from 'zod';
import type { Resumption, ToolStatus } from '../capture';
import { KEEP_LEVELS } from '../chat/actions';
import { CODING_AGENTS } from '../chat/agents';
import { chatId } from '../chat/schema';
import type { FoundApp, ImportPreview, ImportProgress, ImportReport } from '../import-report';
import { backupChoice } from './backups';
import { nothing, takes } from './call';

const keep = z.enum(KEEP_LEVELS).optional();

const request = z.object({
  keep,
  paths: z.array(z.string()).optional(),
  text: z.string().optional(),
  backup: backupChoice.optional(),
  restoreDeleted: z.boolean().optional(),
  bringBack: z.array(z.string()).optional(),
});

export type ImportRequest = z.input<typeof request>;

const tool = z.enum(CODING_AGENTS);

export interface ImportEvents {
  'import.progress': ImportProgress;
  /** The status may be different now. */
  'capture.changed': null;
}

export const importCalls = {
  'import.choose': takes(z.enum(['files', 'folder'])).returns<string[]>(),
  'import.run': takes(request).returns<ImportReport>(),
  'import.found': takes(nothing).returns<FoundApp[]>(),
  'import.preview': takes(z.object({ text: z.string() })).returns<ImportPreview>(),
  /** Moves the chats that the last import added to the Trash. */
  'import.undo': takes(nothing).returns(),
  'import.cancel': takes(nothing).returns(),

  'capture.status': takes(nothing).returns<ToolStatus[]>(),
  /** Returns how many of the tool's chats hold more than its level. */
  'capture.enable': takes(z.object({ tool, keep })).returns<number>(),
  /** Erases that, and returns from how many. */
  'capture.trim': takes(tool).returns<number>(),
  'capture.disable': takes(tool).returns(),
  'capture.leaveOut': takes(z.object({ folder: z.string().min(1), isLeftOut: z.boolean() })).returns(),
  'capture.resumption': takes(chatId).returns<Resumption>(),
};
