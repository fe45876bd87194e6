import { coded } from '#shared/base/errors';
import { toJson } from '#shared/base/json';
import type { Chat } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import type { ChatEdit } from '#shared/chat-edit';
import { applyEdits } from '#shared/chat-edit';
import type { ChatView, ShownMessage } from '#shared/chat-view';
import { shownMessage, viewOf } from '#shared/chat-view';
import type { ChatRequest } from '#shared/context/request';
import { requestFor } from '#shared/context/request';
import type { LibraryChange } from '#shared/ipc/library';
import type { LiveReply } from '#shared/reply';
import { stepEdits } from '#shared/reply';
import type { ChatStore } from './chat-store';
import { attachmentName } from './library/attachments';

/** A temporary chat's store. Nothing in it, or about it, reaches the disk. */
class MemoryStore implements ChatStore {
  readonly files = new Map<string, Uint8Array>();
  /** While it is being written to the library. */
  saving?: Promise<void>;
  private chat?: Chat;

  constructor(private readonly onChange: () => void) {}

  view = async () => this.chat && toJson<ChatView>({ ...viewOf(this.chat), isTemporary: true });
  read = async () => found(this.chat);
  readAttachment = async (_id: string, file: string) => found(this.files.get(file));
  attachReply = (reply: LiveReply) => this.edit(reply.chat, stepEdits(reply));
  leaveTrace = async () => undefined;

  async messages(_id: string, start: number, end: number): Promise<ShownMessage[]> {
    return activePath(found(this.chat)).slice(start, end).map(shownMessage);
  }

  async request(_id: string, prompt: string): Promise<ChatRequest> {
    const request = requestFor(found(this.chat), prompt);
    return { ...request, chat: { ...request.chat, isTemporary: true } };
  }

  async create(chat: Chat): Promise<void> {
    this.chat = chat;
  }

  async edit(_id: string, edits: ChatEdit[]): Promise<void> {
    this.chat = applyEdits(found(this.chat), edits);
    this.onChange();
  }

  async saveAttachment(_id: string, name: string, bytes: Uint8Array): Promise<string> {
    const file = attachmentName(name, bytes);
    this.files.set(file, bytes);
    return file;
  }
}

function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw coded('notInTemporaryChat');
  return value;
}

/** Every chat, wherever it is kept. Only this knows which are temporary. */
export class Chats implements ChatStore {
  private readonly inMemory = new Map<string, MemoryStore>();

  constructor(
    private readonly disk: ChatStore,
    private readonly announce: (change: LibraryChange) => void,
  ) {}

  view = (id: string) => this.with(id, (store) => store.view(id));
  messages = (id: string, start: number, end: number) =>
    this.with(id, (store) => store.messages(id, start, end));
  read = (id: string) => this.with(id, (store) => store.read(id));
  request = (id: string, prompt: string) => this.with(id, (store) => store.request(id, prompt));
  create = (chat: Chat) => this.with(chat.id, (store) => store.create(chat));
  edit = (id: string, edits: ChatEdit[]) => this.with(id, (store) => store.edit(id, edits));
  saveAttachment = (id: string, name: string, bytes: Uint8Array) =>
    this.with(id, (store) => store.saveAttachment(id, name, bytes));
  readAttachment = (id: string, file: string) => this.with(id, (store) => store.readAttachment(id, file));
  attachReply = (reply: LiveReply) => this.with(reply.chat, (store) => store.attachReply(reply));
  leaveTrace = <Result>(id: string, work: () => Result | Promise<Result>) =>
    this.with(id, (store) => store.leaveTrace(id, work));

  /** For a chat that is about to be created. */
  keepInMemory(id: string): void {
    this.inMemory.set(id, new MemoryStore(() => this.announce({ type: 'chats', ids: [id] })));
  }

  /** For a chat that is about to be made from another: it is kept where that one is. */
  keepLike(id: string, origin: string): void {
    if (this.inMemory.has(origin)) this.keepInMemory(id);
  }

  /** Moves a chat to the library under its id, so a reply under way follows it. If this fails, it stays in memory. */
  async save(id: string): Promise<void> {
    const held = this.inMemory.get(id);
    if (!held) return;
    const write = async (): Promise<void> => {
      for (const [file, bytes] of held.files) await this.disk.saveAttachment(id, file, bytes);
      await this.disk.create(await held.read());
      this.inMemory.delete(id);
      this.announce({ type: 'chats', ids: [id] });
    };
    held.saving ??= write().finally(() => {
      held.saving = undefined;
    });
    await held.saving;
  }

  private async with<Result>(id: string, work: (store: ChatStore) => Promise<Result>): Promise<Result> {
    // A change made while the chat is being written out would be lost with the copy in memory.
    while (this.inMemory.get(id)?.saving) await this.inMemory.get(id)?.saving?.catch(() => {});
    return work(this.inMemory.get(id) ?? this.disk);
  }
}
