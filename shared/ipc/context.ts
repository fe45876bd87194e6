import { z } from 'zod';
import type { Excerpt } from '../chat/excerpts';
import { chatId, type KeptFile, keptFile, modelChoice } from '../chat/schema';
import { requestChat } from '../context/request';
import type { Section } from '../context/sections';
import { takes } from './call';
import { prompt } from './replies';

export type SectionSize = Omit<Section, 'text'>;

/** A message as the provider gets it. */
export interface InspectedMessage {
  role: string;
  text: string;
  images: number;
  tokens: number;
}

export interface Inspection {
  sections: Section[];
  messages: InspectedMessage[];
  messageTokens: number;
}

export interface KeptFileState extends Pick<KeptFile, 'path' | 'key'> {
  owner: 'chat' | 'project';
  /** The id of a project's document, which is in the library. Its `path` is only its name. */
  document?: string;
  isConfirmed: boolean;
  tokens: number;
  problem?: string;
}

const isTemporary = z.boolean();

export const contextCalls = {
  /** All that the next request holds besides history and its summary. */
  'context.sections': takes(requestChat).returns<SectionSize[]>(),
  'context.inspect': takes(
    z.object({ chat: requestChat, draft: prompt.pick({ text: true, files: true }) }),
  ).returns<Inspection>(),
  /** Returns whether a summary was made, or the focus moved. */
  'context.compact': takes(z.object({ chat: chatId, model: modelChoice })).returns<boolean>(),
  'context.stopCompacting': takes(z.object({ chat: chatId })).returns(),
  'context.excerpt': takes(
    z.object({ id: chatId, message: z.string().nullable(), isWhole: z.boolean().optional() }),
  ).returns<Excerpt>(),
  'files.list': takes(requestChat).returns<KeptFileState[]>(),
  'files.choose': takes(z.enum(['files', 'folder'])).returns<string[]>(),
  /** The user lets a file be read on this machine. Refused unless it can be. Returns the entry to keep. */
  'files.confirm': takes(
    z.object({ file: keptFile, isTemporary, owner: z.enum(['chat', 'project']).optional() }),
  ).returns<KeptFile>(),
  'files.setForProject': takes(
    z.object({ project: z.string(), file: keptFile, isKept: z.boolean() }),
  ).returns(),
};

export interface ContextEvents {
  /** `done` runs from 0 to 1, and is absent at the end. */
  'context.compacting': { chat: string; done?: number };
  /** `tokens` are the request's before and after. */
  'context.compacted': {
    chat: string;
    summary: string;
    messages: number;
    tokens: number[];
    warning?: string;
  };
}
