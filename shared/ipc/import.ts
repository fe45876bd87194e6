import { z } from 'zod';
import type { ImportProgress, ImportReport } from '../import-report';
import { nothing, takes } from './call';

export const importCalls = {
  'import.choose': takes(z.enum(['files', 'folder'])).returns<string[]>(),
  'import.run': takes(z.object({ paths: z.array(z.string()).min(1) })).returns<ImportReport>(),
  'import.cancel': takes(nothing).returns(),
};

export interface ImportEvents {
  'import.progress': ImportProgress;
}
