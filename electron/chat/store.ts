import type { ChatEdit } from '#shared/chat/edit';
import type { LiveReply } from '#shared/chat/reply';
import type { Chat } from '#shared/chat/schema';
import type { ChatRequest } from './request';

/** Where the turn loop keeps chats. */
export interface ChatStore {
  create(chat: Chat): Promise<void>;
  edit(id: string, edits: ChatEdit[]): Promise<void>;
  request(id: string, prompt: string): Promise<ChatRequest>;
  attachReply(reply: LiveReply): Promise<void>;
  writeCheckpoint(reply: LiveReply): Promise<void>;
  removeCheckpoint(reply: LiveReply): Promise<void>;
}
