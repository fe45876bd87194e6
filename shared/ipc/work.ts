// What coding agents did.

import { z } from 'zod';
import type { Activity, FilesChanged } from '../activity';
import { type Action, chatId } from '../chat/schema';
import { count, takes } from './call';

const name = z.string().optional();

export const workCalls = {
  /** The whole days of the latest `limit` prompts. */
  'work.activity': takes(z.object({ project: name, agent: name, limit: count })).returns<Activity>(),
  /** Those at one place in a message's text. */
  'work.actions': takes(z.object({ id: chatId, message: z.string(), at: z.number() })).returns<Action[]>(),
  /** With the changes to one of them, or else to the first. */
  'work.filesChanged': takes(z.object({ id: chatId, path: name })).returns<FilesChanged>(),
  /** Whether any of these chats, or of all, holds more than words. */
  'work.hasActions': takes(z.object({ ids: z.array(chatId).optional() })).returns<boolean>(),
};
