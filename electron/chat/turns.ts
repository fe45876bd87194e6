import { setTimeout as sleep } from 'node:timers/promises';
import { applyEdit, type ChatEdit } from '#shared/chat/edit';
import type { LiveReply } from '#shared/chat/reply';
import type { ChatSettings, Message, ModelChoice } from '#shared/chat/schema';
import { titleFrom } from '#shared/chat/title';
import type { Prompt, ReplyEvents } from '#shared/ipc/replies';
import { errorMessage } from '#shared/text';
import { newChat } from '../library/new-chat';
import { randomId } from '../system/hash';
import { bill, type ModelServices } from './billing';
import type { Ending } from './stream-reply';
import type { Untitled } from './titles';

const CHECKPOINT_MS = 1000;
const SAVE_RETRY_MS = 2000;

export interface TurnServices extends ModelServices {
  wantsTitles(): boolean;
  emit<Name extends keyof ReplyEvents>(name: Name, payload: ReplyEvents[Name]): void;
}

interface Turn {
  reply: LiveReply;
  stop: AbortController;
  done?: Promise<void>;
}

/** Takes a prompt to disk, then to the model, and the reply back to disk. A chat has one turn at a time. */
export class Turns {
  private readonly running = new Map<string, Turn>();
  private readonly untitled = new Map<string, Untitled>();
  private isClosing = false;

  constructor(private readonly services: TurnServices) {}

  live(): LiveReply[] {
    return [...this.running.values()].map(({ reply }) => reply);
  }

  /** Resolves once the prompt is on disk. */
  async send({ chat, text, files, replaces, temporary, settings }: Prompt): Promise<{ chat: string }> {
    const { store } = this.services;
    if (!text.trim() && files.length === 0) throw new Error('The prompt is empty.');
    const model = this.modelFor(chat, settings);
    const fresh = newChat(titleFrom(text || (files[0]?.name ?? '')));
    const id = chat ?? fresh.id;
    if (!chat && temporary) store.markTemporary(id);

    const attachments = await Promise.all(
      files.map(async ({ bytes, ...file }) =>
        bytes ? { ...file, file: await store.saveAttachment(id, file.name, bytes) } : file,
      ),
    );
    const now = new Date().toISOString();
    const prompt = {
      id: randomId(),
      role: 'user' as const,
      content: text,
      time: now,
      ...(files.length > 0 && { attachments }),
    };
    const edits: ChatEdit[] = [
      { type: 'settings', settings },
      { type: 'prompt', message: prompt, replaces },
    ];
    if (chat) await store.edit(chat, edits);
    else await store.create(edits.reduce((each, edit) => applyEdit(each, edit, now), fresh));
    if (!chat && !temporary) this.untitled.set(id, { title: fresh.title, prompt: text || fresh.title });
    this.start(id, prompt.id, model);
    return { chat: id };
  }

  async retry(chat: string, prompt: string, settings: ChatSettings): Promise<void> {
    const model = this.modelFor(chat, settings);
    await this.services.store.edit(chat, [{ type: 'settings', settings }]);
    this.start(chat, prompt, model);
  }

  /** Resolves once what was written so far has been saved. */
  async stop(chat: string): Promise<void> {
    const turn = this.running.get(chat);
    turn?.stop.abort();
    if (!turn?.reply.unsaved) await turn?.done;
  }

  async close(): Promise<void> {
    this.isClosing = true;
    await Promise.all([...this.running.keys()].map((chat) => this.stop(chat)));
  }

  private modelFor(chat: string | undefined, { model }: ChatSettings): ModelChoice {
    if (chat && this.running.has(chat)) throw new Error('Wait for the reply in this chat, or stop it.');
    if (!model) throw new Error('Choose a model first.');
    return model;
  }

  private start(chat: string, prompt: string, { provider, model }: ModelChoice): void {
    const time = new Date().toISOString();
    const message: Message = {
      id: randomId(),
      parent: prompt,
      role: 'assistant',
      content: '',
      time,
      provider,
      model,
    };
    const turn: Turn = { reply: { chat, message }, stop: new AbortController() };
    this.running.set(chat, turn);
    this.services.emit('reply.state', turn.reply);
    turn.done = this.run(turn, prompt, { provider, model });
  }

  private async run(turn: Turn, prompt: string, model: ModelChoice): Promise<void> {
    const { store, emit } = this.services;
    const { chat, message } = turn.reply;
    let checkpoints = Promise.resolve();
    // A failed checkpoint is not worth stopping for: the final save reports the same fault.
    const checkpoint = (): Promise<void> => {
      checkpoints = checkpoints
        .then(() => store.writeCheckpoint({ chat, message: { status: 'interrupted', ...message } }))
        .catch(() => {});
      return checkpoints;
    };
    void checkpoint();
    const timer = setInterval(checkpoint, CHECKPOINT_MS);
    Object.assign(message, await this.ask(turn, prompt, model));
    clearInterval(timer);

    await checkpoints;
    if (await this.save(turn.reply, checkpoint)) await store.removeCheckpoint(turn.reply).catch(() => {});
    this.running.delete(chat);
    emit('reply.ended', { chat, message: message.id });
    // Without a title the chat keeps the name of its first prompt, which is no cause to trouble the user.
    if (!message.status && !this.isClosing) this.name(turn.reply, model).catch(() => {});
  }

  private async name({ chat, message }: LiveReply, model: ModelChoice): Promise<void> {
    const untitled = this.untitled.get(chat);
    this.untitled.delete(chat);
    if (untitled && this.services.wantsTitles())
      await (await import('./titles')).nameChat(this.services, chat, untitled, message, model);
  }

  private async ask({ reply, stop }: Turn, prompt: string, choice: ModelChoice): Promise<Ending> {
    const { store, models, emit } = this.services;
    const { chat, message } = reply;
    try {
      // The SDK is loaded on first use, to keep it out of start-up.
      const [{ streamReply }, request, model] = await Promise.all([
        import('./stream-reply'),
        store.request(chat, prompt),
        models.open(choice),
      ]);
      const ending = await streamReply(model, request, {
        signal: stop.signal,
        readAttachment: (file) => store.readAttachment(chat, file),
        onDelta(field, text) {
          message[field] = (message[field] ?? '') + text;
          emit('reply.delta', { chat, content: '', reasoning: '', [field]: text });
        },
        onWait(waiting) {
          reply.waiting = waiting;
          emit('reply.state', reply);
        },
      });
      await bill(this.services, chat, model, ending.usage);
      return ending;
    } catch (error) {
      return { status: 'failed', error: errorMessage(error) };
    }
  }

  /** Keeps trying, as when a disk is full. False if the app quit first, which leaves it to the checkpoint. */
  private async save(reply: LiveReply, checkpoint: () => Promise<void>): Promise<boolean> {
    for (;;) {
      try {
        await this.services.store.attachReply(reply);
        return true;
      } catch (error) {
        reply.unsaved = errorMessage(error);
        this.services.emit('reply.state', reply);
        await checkpoint();
        if (this.isClosing) return false;
        await sleep(SAVE_RETRY_MS);
      }
    }
  }
}
