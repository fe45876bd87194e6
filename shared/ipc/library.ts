import { z } from 'zod';
import type { Json } from '../base/json';
import { chatId } from '../chat/schema';
import { userEdit } from '../chat-edit';
import type { ChatRow, ChatView, ShownMessage } from '../chat-view';
import type { Labels, Preview, SearchResult } from '../search';
import { count, nothing, takes } from './call';

export const chatFilter = z
  .object({ agent: z.string(), project: z.string(), tag: z.string(), since: z.string(), before: z.string() })
  .partial();

export interface Page<Row = ChatRow> {
  rows: Row[];
  total: number;
}

export interface LibraryStatus {
  /** Files that are waiting to be indexed. */
  indexing: number;
  /** Why the library cannot be read. */
  problem?: string;
}

export interface UnreadableFile {
  path: string;
  problem: string;
}

const page = { offset: count, limit: count.max(1000) };
const path = z.object({ path: z.string() });

export interface LibraryEvents {
  'library.changed': LibraryChange;
  'library.status': LibraryStatus;
}

export type LibraryChange =
  | { type: 'chats'; ids: string[] }
  /** No chat in use, but perhaps a note, the Trash or what the lists count. */
  | { type: 'lists' }
  | { type: 'everything' };

const filter = chatFilter.extend({ notes: z.enum(['only', 'none']).optional() });

const webAddress = z.object({ url: z.url({ protocol: /^https?$/, error: 'That is not a web address.' }) });

export interface Download {
  name: string;
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export const libraryCalls = {
  'library.status': takes(nothing).returns<LibraryStatus>(),
  'library.list': takes(z.object({ filter: chatFilter, ...page })).returns<Page>(),
  /** The sources, projects and tags in use. */
  'library.labels': takes(nothing).returns<Labels>(),
  'library.unreadable': takes(nothing).returns<UnreadableFile[]>(),
  'library.revealUnreadable': takes(path).returns(),
  'library.discardUnreadable': takes(path).returns(),
  'chat.view': takes(z.object({ id: chatId })).returns<Json<ChatView> | undefined>(),
  'chat.messages': takes(z.object({ id: chatId, start: count, end: count })).returns<ShownMessage[]>(),
  'chat.edit': takes(z.object({ id: chatId, edit: userEdit })).returns(),
  /** Returns the ids of the chats that it found. */
  'trash.add': takes(z.object({ ids: z.array(chatId) })).returns<string[]>(),
  'trash.restore': takes(z.object({ ids: z.array(chatId) })).returns(),
  'trash.erase': takes(z.object({ ids: z.array(chatId) })).returns(),
  'trash.empty': takes(nothing).returns(),

  search: takes(
    z.object({ query: z.string(), filter, limit: count, order: z.enum(['best', 'newest']).optional() }),
  ).returns<SearchResult>(),
  'search.preview': takes(
    z.object({
      id: z.string(),
      message: z.string().nullable(),
      query: z.string(),
      isPartial: z.boolean().optional(),
      isByMeaning: z.boolean().optional(),
      step: z.int(),
    }),
  ).returns<Preview>(),
  /** Starts a chat with everything up to and including a message. */
  'chat.fork': takes(z.object({ id: chatId, message: z.string() })).returns<{ chat: string }>(),
  /** A picture on the web that the user asked to see, as a `data:` address. */
  'image.fetch': takes(webAddress).returns<string>(),
  'address.fetch': takes(webAddress).returns<Download>(),
  /** The address at which a `webview` shows this page, cut off from everything. */
  'preview.open': takes(z.object({ html: z.string() })).returns<string>(),
};
