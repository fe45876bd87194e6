import type { Json } from '#shared/base/json';
import type { Chat } from '#shared/chat/schema';
import type { ChatEdit } from '#shared/chat-edit';
import type { ChatView, ShownMessage } from '#shared/chat-view';
import type { ChatRequest } from '#shared/context/request';
import { requestFor } from '#shared/context/request';
import type { LiveReply } from '#shared/reply';
import { readAttachment, storeAttachment } from './library/attachments';
import type { Library } from './library/library';
import { createChat, editChat, readChat } from './library/save';
import { passMarksOn } from './privacy/mark-private';
import { attachReply } from './replies/checkpoints';
/** Where chats are kept while they are in use: in the library, or in memory alone. */
export interface ChatStore {
  view(id: string): Promise<Json<ChatView> | undefined>;
  /** Positions `start` up to `end` of the active branch. */
  messages(id: string, start: number, end: number): Promise<ShownMessage[]>;
  read(id: string): Promise<Chat>;
  request(id: string, prompt: string): Promise<ChatRequest>;
  create(chat: Chat): Promise<void>;
  edit(id: string, edits: ChatEdit[]): Promise<void>;
  /** Returns the name for the attachment's `file`. */
  saveAttachment(chat: string, name: string, bytes: Uint8Array): Promise<string>;
  readAttachment(chat: string, file: string): Promise<Uint8Array>;
  attachReply(reply: LiveReply): Promise<void>;
  /** Does work that leaves a trace of a chat on this computer, such as a draft or a line of spend, if it may. */
  leaveTrace<Result>(chat: string, work: () => Result | Promise<Result>): Promise<Result | undefined>;
}

/** The library's side of a `ChatStore` that takes the lock or reads files. */
export const chatWrites = {
  read: readChat,
  request: async (library: Library, id: string, prompt: string) =>
    requestFor(await readChat(library, id), prompt),
  create: createChat,
  async edit(library: Library, id: string, edits: ChatEdit[]): Promise<void> {
    await editChat(library, id, edits);
    const set = edits.flatMap((edit) => (edit.type === 'set' ? edit.fields : []));
    if (set.length > 0)
      await passMarksOn(library, set.some((fields) => fields.private === false) ? [id] : []);
  },
  saveAttachment: storeAttachment,
  readAttachment,
  attachReply,
};
