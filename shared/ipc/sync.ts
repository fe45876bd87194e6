import { z } from 'zod';
import type { SyncStatus } from '../sync';
import { nothing, takes } from './call';

export const syncCalls = {
  'sync.status': takes(nothing).returns<SyncStatus & { isRunning: boolean }>(),
  /** Null turns sync off. */
  'sync.setRemote': takes(z.string().nullable()).returns(),
  'sync.setAutomatic': takes(z.boolean()).returns(),
  'sync.run': takes(nothing).returns(),
  'sync.settle': takes(z.object({ ids: z.array(z.string()), choice: z.enum(['erase', 'allow']) })).returns(),
};

export interface SyncEvents {
  /** The status may be different now. */
  'sync.changed': null;
}
