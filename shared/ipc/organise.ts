import { z } from 'zod';
import type { ChatMarks } from '../chat/agents';
import { CHAT_MARKS } from '../chat/agents';
import { chatId } from '../chat/schema';
import type { ChatRow } from '../chat-view';
import type { Label } from '../search';
import { count, nothing, takes } from './call';
import { chatFilter, type Page } from './library';

/** A group of the list whose chats are left out: those of a time, or with no time the pinned ones. */
const fold = z.object({
  group: z.string(),
  since: z.string().optional(),
  before: z.string().optional(),
  /** It is left open unless it has more chats than this. */
  above: count.optional(),
});
export type Fold = z.infer<typeof fold>;

/** What the chat list shows. The archive is a list of its own. */
const listView = chatFilter.extend({
  archived: z.boolean().optional(),
  folds: z.array(fold).optional(),
  /** Chats that are on their way out of it. */
  without: z.array(chatId).optional(),
});
export type ListView = z.infer<typeof listView>;

export interface ListedChat extends ChatRow, ChatMarks {}

export interface Listing extends Page<ListedChat> {
  /** Coding agents with so many chats that only their latest are listed. */
  folded: Label[];
  /** The view's folds that hide any chats. */
  closed: (Fold & { chats: number })[];
  inArchive: number;
  inLibrary: number;
  /** Whether any coding agent was asked anything. */
  hasActivity: boolean;
}

/** What some chats have in common. A mark is true when all have it. */
export interface SelectionSummary extends ChatMarks {
  projects: Label[];
  tags: Label[];
}

const name = z.string().trim();

const organiseChange = z.union([
  z.object({ mark: z.enum(CHAT_MARKS), on: z.boolean() }),
  z.object({ tag: name.min(1), on: z.boolean() }),
  /** An empty name is no project. */
  z.object({ project: name }),
]);
export type OrganiseChange = z.infer<typeof organiseChange>;

const ids = z.array(chatId);
const organiseStep = z.object({ ids, change: organiseChange, isUndo: z.boolean().optional() });
export type OrganiseStep = z.infer<typeof organiseStep>;

export interface Organised {
  /** The steps that put the chats that did change back as they were. */
  undo: OrganiseStep[];
  /** A reason for each chat that could not be changed. */
  failures: string[];
}

/** What happened while the user was not looking. */
export interface News {
  /** Chats with a reply that has not been seen. */
  unread: string[];
  /** How many chats the cap has moved to the Trash. */
  capped: number;
}

export const organiseCalls = {
  'list.page': takes(z.object({ view: listView, offset: count, limit: count.max(1000) })).returns<Listing>(),
  /** Without a limit, to the end of the list. */
  'list.ids': takes(z.object({ view: listView, offset: count, limit: count.optional() })).returns<string[]>(),
  /** Those of the chats that the list does not have. */
  'list.missing': takes(z.object({ view: listView, ids })).returns<string[]>(),
  /** The latest to be active, other than archived ones. */
  'list.recent': takes(z.object({ limit: count.max(1000) })).returns<ChatRow[]>(),
  'chats.summary': takes(z.object({ ids })).returns<SelectionSummary>(),
  'chats.organise': takes(z.array(organiseStep)).returns<Organised>(),
  'news.get': takes(nothing).returns<News>(),
  'news.markRead': takes(z.object({ id: chatId })).returns(),
  'news.dismissCapped': takes(nothing).returns(),
  /** How many chats a cap would move to the Trash now. */
  'cap.preview': takes(z.object({ cap: count })).returns<number>(),
  'folder.path': takes(nothing).returns<string>(),
  'folder.show': takes(nothing).returns(),
  /** Asks where to. Undefined if the user cancels; `leftBehind` counts files that stayed in the old folder. */
  'folder.move': takes(nothing).returns<{ leftBehind: number } | undefined>(),
  /** Asks for a folder that is a library already, and uses that. False if the user cancels. */
  'folder.adopt': takes(nothing).returns<boolean>(),
};

export interface OrganiseEvents {
  'news.changed': News;
  'folder.progress': { copied: number; total: number };
}
