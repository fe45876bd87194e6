import { z } from 'zod';
import { serverDraft } from '../tool-server-schema';
import type { ServerStatus } from '../tool-servers';
import { nothing, takes } from './call';

const named = z.object({ name: z.string() });

export const toolCalls = {
  'servers.list': takes(nothing).returns<ServerStatus[]>(),
  /** Like the next, it starts what it saves. */
  'servers.save': takes(z.object({ server: serverDraft, isNew: z.boolean() })).returns(),
  'servers.paste': takes(z.object({ json: z.string() })).returns(),
  'servers.remove': takes(named).returns(),
  /** Does nothing to one that is running. How it went follows as an event. */
  'servers.start': takes(named).returns(),
  'servers.stop': takes(named).returns(),
  'servers.log': takes(named).returns<string>(),
};

export interface ToolEvents {
  'servers.changed': ServerStatus[];
}
