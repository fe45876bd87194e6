import { coded } from '#shared/base/errors';
import type { ChatSettings, Message, ModelChoice } from '#shared/chat/schema';
import { titleFrom } from '#shared/chat/title';
import { applyEdits, type ChatEdit } from '#shared/chat-edit';
import { draftTokens } from '#shared/context/tokens';
import type { Prompt } from '#shared/ipc/replies';
import type { Approval, TurnReply } from '#shared/reply';
import { newChat } from '../../store/chats/new-chat';
import { randomId } from '../../system/hash';
import { type Caller, NOBODY } from './checks';
import type { Untitled } from './titles';
import { type SideBySide, Turn, type TurnServices } from './turn';

/** Takes a prompt to disk, then to the model, and the reply back to disk. */
export class Turns {
  /** By their ids. */
  private readonly running = new Map<string, Turn>();
  /** The chats whose prompt is on its way to disk. */
  private readonly starting = new Set<string>();
  private readonly untitled = new Map<string, Untitled>();
  private isClosing = false;

  constructor(private readonly services: TurnServices) {}

  live(): TurnReply[] {
    for (const turn of this.running.values()) turn.tell();
    return [...this.running.values()].map(({ reply }) => reply);
  }

  /** Resolves once the prompt is on disk. */
  async send(
    { chat, text, files, replaces, withoutImages, temporary, project, settings, alongside = [] }: Prompt,
    caller = NOBODY,
  ): Promise<{ chat: string; prompt: string }> {
    const { store } = this.services;
    if (!text.trim() && files.length === 0) throw coded('promptEmpty');
    // A passage's name is another chat's title, which must not outlast that chat.
    const fresh = newChat(
      titleFrom(text || (files.find(({ excerpt }) => !excerpt)?.name ?? 'From past chats')),
    );
    const id = chat ?? fresh.id;
    const model = modelOf(settings);
    using _place = this.reserve(id);
    await this.services.requests.assertQuotable(files);
    const planned = { chat, project, settings: { ...settings, model }, isTemporary: temporary, at: replaces };
    const asked = alongside.length > 0 ? knowingThePrice(caller) : caller;
    if (!(await this.services.checks.before({ ...planned, promptTokens: draftTokens(text, files) }, asked)))
      throw coded('costDeclined');
    if (this.isClosing || caller.isGone?.()) throw coded('stopped');
    if (!chat && temporary) store.keepInMemory(id);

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
      { type: 'default-model', model },
      { type: 'settings', settings },
      { type: 'prompt', message: prompt, replaces, withoutImages },
    ];
    if (chat) await store.edit(chat, edits);
    else await store.create(applyEdits({ ...fresh, ...(project && { project }) }, edits, now));
    if (!chat && !temporary) this.untitled.set(id, { title: fresh.title, prompt: text || fresh.title });
    if (alongside.length === 0) this.start(id, prompt.id, model);
    else this.startSideBySide(id, prompt.id, [model, ...alongside], false);
    return { chat: id, prompt: prompt.id };
  }

  /** Other answers to the same prompt may be under way. False if it was called off. */
  async retry(chat: string, prompt: string, settings: ChatSettings, caller = NOBODY): Promise<boolean> {
    const model = modelOf(settings);
    using _place = this.reserve(chat, prompt);
    if (!(await this.services.checks.before({ chat, settings: { ...settings, model }, at: prompt }, caller)))
      return false;
    if (this.isClosing) return false;
    await this.services.store.edit(chat, [{ type: 'settings', settings }]);
    this.start(chat, prompt, model);
    return true;
  }

  /** Has models answer an earlier prompt. The chat keeps its branch and its model, and is not summarised. */
  async tryOn(chat: string, prompt: string, models: ModelChoice[]): Promise<void> {
    using _place = this.reserve(chat);
    const { messages } = await this.services.store.read(chat);
    if (!messages.some(({ id, role }) => id === prompt && role === 'user')) throw coded('messageGone');
    if (!this.isClosing) this.startSideBySide(chat, prompt, models, true);
  }

  /** Makes a version the chat's branch and, if one is given, a model the chat's. */
  async choose(chat: string, message: string, model?: ModelChoice): Promise<void> {
    // First, or a reply that ended later would take the branch back.
    await this.stop(chat);
    await this.services.store.edit(chat, [
      { type: 'show-branch', message },
      { type: 'settings', settings: model ? { model } : {} },
    ]);
  }

  /** Resolves once what was written so far has been saved. */
  async stop(chat: string): Promise<void> {
    const turns = this.turnsIn(chat);
    for (const turn of turns) turn.stop();
    await Promise.all(turns.map((turn) => turn.reply.unsaved || turn.done));
  }

  approve(chat: string, call: string, approval: Approval): void {
    for (const turn of this.turnsIn(chat)) turn.approve(call, approval);
  }

  async close(): Promise<void> {
    this.isClosing = true;
    for (const turn of this.running.values()) turn.isClosing = true;
    await Promise.all([...this.running.values()].map(({ chat }) => this.stop(chat)));
  }

  private turnsIn(chat: string): Turn[] {
    return [...this.running.values()].filter((turn) => turn.chat === chat);
  }

  private reserve(chat: string, prompt?: string): Disposable {
    if (this.turnsIn(chat).some((turn) => turn.prompt !== prompt)) throw coded('replyUnderWay');
    if (this.starting.has(chat)) throw coded('promptUnderWay');
    this.starting.add(chat);
    return { [Symbol.dispose]: () => this.starting.delete(chat) };
  }

  private startSideBySide(chat: string, prompt: string, models: ModelChoice[], isPast: boolean): void {
    const now = Date.now();
    for (const [position, model] of models.entries()) {
      const place = isPast || position > 0 ? 'aside' : 'followed';
      // Versions are ordered by their times, and these are to stand as they were chosen.
      const time = new Date(now + position).toISOString();
      this.start(chat, prompt, modelOf({ model }), { place, time, isPast });
    }
  }

  private start(chat: string, prompt: string, model: ModelChoice, beside?: SideBySide): void {
    const turn = new Turn(this.services, chat, prompt, model, beside);
    this.running.set(turn.id, turn);
    turn.done = turn.run().then(() => {
      const { message } = turn.reply;
      this.running.delete(turn.id);
      this.services.emit('reply.ended', { chat, turn: turn.id });
      // Without a title the chat keeps the name of its first prompt, which is no cause to trouble the user.
      if (!message.status && !this.isClosing)
        this.name(chat, { ...message, content: turn.said }, model).catch(() => {});
    });
  }

  private async name(chat: string, reply: Message, model: ModelChoice): Promise<void> {
    const untitled = this.untitled.get(chat);
    this.untitled.delete(chat);
    if (untitled && this.services.wantsTitles())
      await (await import('./titles')).nameChat(this.services, chat, untitled, reply, model);
  }
}

/** For a user who has just seen the total, and is not asked again about one model's part of it. */
function knowingThePrice(caller: Caller): Caller {
  return { ...caller, ask: async (question) => (question.kind === 'cost' ? 'send' : caller.ask(question)) };
}

/** Without any other fields that the chat's file has there, since these two go into each reply. */
function modelOf({ model }: ChatSettings): ModelChoice {
  if (!model) throw coded('noModel');
  return { provider: model.provider, model: model.model };
}
