import type { ChatEdit } from '#shared/chat/edit';
import type { LiveReply } from '#shared/chat/reply';
import type { Chat } from '#shared/chat/schema';
import type { ChatRequest } from './request/request';

/** Where the turn loop keeps chats. */
export interface ChatStore {
  /** Called before anything else about a chat that is to stay in memory. */
  markTemporary(id: string): void;
  isTemporary(id: string): boolean;
  create(chat: Chat): Promise<void>;
  /** Returns the name for the attachment's `file`. */
  saveAttachment(chat: string, name: string, bytes: Uint8Array): Promise<string>;
  readAttachment(chat: string, file: string): Promise<Uint8Array>;
  edit(id: string, edits: ChatEdit[]): Promise<void>;
  request(id: string, prompt: string): Promise<ChatRequest>;
  attachReply(reply: LiveReply): Promise<void>;
  writeCheckpoint(reply: LiveReply): Promise<void>;
  removeCheckpoint(reply: LiveReply): Promise<void>;
}

export type DiskStore = Omit<ChatStore, 'markTemporary' | 'isTemporary'>;
