// What a coding agent did, as against what it said. A chat keeps it beside a message's text.

import { omit } from 'es-toolkit';
import type { Action, Chat, Message } from './schema';

/** How much of an agent's work is saved. Each level holds the one before. */
export const KEEP_LEVELS = ['words', 'actions', 'details'] as const;
export type Keep = (typeof KEEP_LEVELS)[number];

export const ACTION_KINDS = [
  'read',
  'edit',
  'write',
  'delete',
  'run',
  'search',
  'fetch',
  'agent',
  'tool',
] as const;
export type ActionKind = (typeof ACTION_KINDS)[number];

export const isAbove = (level: Keep, other: Keep): boolean =>
  KEEP_LEVELS.indexOf(level) > KEEP_LEVELS.indexOf(other);

/** Whether it sets out to change the file that is its target. */
export const isChange = ({ kind }: Pick<Action, 'kind'>): boolean =>
  kind === 'edit' || kind === 'write' || kind === 'delete';

/** The least level that keeps all that a message holds. An agent's reply has tokens, but names no provider. */
export function levelOf({ actions, usage, source_hash, provider }: Message): Keep {
  if (actions?.some(({ diff, output }) => diff !== undefined || output !== undefined)) return 'details';
  return actions || (usage && source_hash && !provider) ? 'actions' : 'words';
}

/** Without what lies above the level that the user cut it down to. */
export function withinLevel(chat: Chat): Chat {
  const { keep = 'details' } = chat;
  if (keep === 'details') return chat;
  const trimmed = (message: Message): Message => {
    if (!isAbove(levelOf(message), keep)) return message;
    return keep === 'words'
      ? omit(message, ['actions', 'usage'])
      : { ...message, actions: message.actions?.map((action) => omit(action, ['diff', 'output']) as Action) };
  };
  return { ...chat, messages: chat.messages.map(trimmed) };
}
