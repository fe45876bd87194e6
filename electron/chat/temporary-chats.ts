import { applyEdit, type ChatEdit } from '#shared/chat/edit';
import { stepEdits } from '#shared/chat/reply';
import type { Chat } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import { type ChatView, type ShownMessage, shownMessage, viewOf } from '#shared/chat/view';
import { type Json, toJson } from '#shared/json';
import { attachmentName } from '../library/attachments';
import { requestFor } from './request/request';
import type { ChatStore, DiskStore } from './store';

interface Held {
  /** Absent for the moment before its first prompt is added. */
  chat?: Chat;
  files: Map<string, Uint8Array>;
  saving?: Promise<void>;
}

/** Keeps temporary chats in memory until they are saved or the app quits, and passes all others on to disk. */
export class TemporaryChats {
  readonly store: ChatStore;
  private readonly held = new Map<string, Held>();

  constructor(
    private readonly disk: DiskStore,
    private readonly onChange: (id: string) => void,
  ) {
    const nothing = (): void => {};
    this.store = {
      markTemporary: (id) => void this.held.set(id, { files: new Map() }),
      isTemporary: (id) => this.held.has(id),
      create: (chat) =>
        this.either(
          chat.id,
          (held) => void Object.assign(held, { chat }),
          () => disk.create(chat),
        ),
      saveAttachment: (id, name, bytes) =>
        this.either(
          id,
          (held) => keepFile(held, name, bytes),
          () => disk.saveAttachment(id, name, bytes),
        ),
      readAttachment: (id, file) =>
        this.either(
          id,
          ({ files }) => found(files.get(file)),
          () => disk.readAttachment(id, file),
        ),
      edit: (id, edits) =>
        this.either(
          id,
          (held) => this.edit(held, edits),
          () => disk.edit(id, edits),
        ),
      request: (id, ...rest) =>
        this.either(
          id,
          ({ chat }) => requestFor(found(chat), ...rest),
          () => disk.request(id, ...rest),
        ),
      attachReply: (reply) =>
        this.either(
          reply.chat,
          (held) => this.edit(held, stepEdits(reply)),
          () => disk.attachReply(reply),
        ),
      writeCheckpoint: (reply) => this.either(reply.chat, nothing, () => disk.writeCheckpoint(reply)),
      removeCheckpoint: (reply) => this.either(reply.chat, nothing, () => disk.removeCheckpoint(reply)),
    };
  }

  /** Like the two below, undefined unless the chat is temporary. */
  chat(id: string): Chat | undefined {
    return this.held.get(id)?.chat;
  }

  view(id: string): Json<ChatView> | undefined {
    const chat = this.chat(id);
    return chat && toJson({ ...viewOf(chat), isTemporary: true });
  }

  messages(id: string, start: number, end: number): ShownMessage[] | undefined {
    const chat = this.chat(id);
    return chat && activePath(chat).slice(start, end).map(shownMessage);
  }

  /** Makes it an ordinary chat with the same id, so a reply under way follows it. If this fails, it stays temporary. */
  async save(id: string): Promise<void> {
    const held = this.held.get(id);
    if (!held) return;
    const write = async (): Promise<void> => {
      for (const [file, bytes] of held.files) await this.disk.saveAttachment(id, file, bytes);
      await this.disk.create(found(held.chat));
      this.held.delete(id);
    };
    held.saving ??= write().finally(() => {
      held.saving = undefined;
    });
    await held.saving;
  }

  private async either<Result>(
    id: string,
    inMemory: (held: Held) => Result,
    onDisk: () => Promise<Result>,
  ): Promise<Result> {
    // A change made while the chat is being written out would be lost with the copy in memory.
    while (this.held.get(id)?.saving) await this.held.get(id)?.saving?.catch(() => {});
    const held = this.held.get(id);
    return held ? inMemory(held) : onDisk();
  }

  private edit(held: Held, edits: ChatEdit[]): void {
    const now = new Date().toISOString();
    held.chat = edits.reduce((chat, edit) => applyEdit(chat, edit, now), found(held.chat));
    this.onChange(held.chat.id);
  }
}

function keepFile({ files }: Held, name: string, bytes: Uint8Array): string {
  const file = attachmentName(name, bytes);
  files.set(file, bytes);
  return file;
}

function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error('That is not in this temporary chat.');
  return value;
}
