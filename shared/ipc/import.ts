import { z } from 'zod';
import type { ImportPreview, ImportProgress, ImportReport } from '../import-report';
import { nothing, takes } from './call';

const request = z.object({
  paths: z.array(z.string()).optional(),
  text: z.string().optional(),
  restoreDeleted: z.boolean().optional(),
  bringBack: z.array(z.string()).optional(),
});

export type ImportRequest = z.input<typeof request>;

export const importCalls = {
  'import.choose': takes(z.enum(['files', 'folder'])).returns<string[]>(),
  'import.run': takes(request).returns<ImportReport>(),
  'import.preview': takes(z.object({ text: z.string() })).returns<ImportPreview>(),
  /** Moves the chats that the last import added to the Trash. */
  'import.undo': takes(nothing).returns(),
  'import.cancel': takes(nothing).returns(),
};

export interface ImportEvents {
  'import.progress': ImportProgress;
}
