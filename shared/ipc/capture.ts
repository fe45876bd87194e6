import { z } from 'zod';
import type { ToolStatus, WayBack } from '../capture';
import { CODING_AGENTS } from '../chat/agents';
import { chatId } from '../chat/schema';
import { nothing, takes } from './call';

const tool = z.enum(CODING_AGENTS);

export const captureCalls = {
  'capture.status': takes(nothing).returns<ToolStatus[]>(),
  'capture.enable': takes(tool).returns(),
  'capture.disable': takes(tool).returns(),
  'capture.leaveOut': takes(z.object({ folder: z.string().min(1), isLeftOut: z.boolean() })).returns(),
  'capture.wayBack': takes(chatId).returns<WayBack>(),
};

export interface CaptureEvents {
  /** The status may be different now. */
  'capture.changed': null;
}
