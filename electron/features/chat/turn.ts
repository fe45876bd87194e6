import { setTimeout as sleep } from 'node:timers/promises';
import { throttle } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import type { Message, ModelChoice } from '#shared/chat/schema';
import type { ReplyEvents } from '#shared/ipc/replies';
import type { Approval, TurnReply } from '#shared/reply';
import type { ModelServices } from '../../models/calling/billing';
import type { Checkpoints } from '../../store/replies/checkpoints';
import type { Chats } from '../../store/temporary-chats';
import { randomId } from '../../system/hash';
import type { Checks } from './checks';
import type { Requests } from './request/requests';
import type { StepRunner } from './steps';
import type { Toolbox } from './tools/toolbox';

/** Telling the windows of each token would cost more frames than it fills. */
const DELTA_MS = 50;
const CHECKPOINT_MS = 1000;
const SAVE_RETRY_MS = 2000;
export const MOST_STEPS = 20;

export interface TurnServices extends ModelServices {
  store: Chats;
  checkpoints: Checkpoints;
  requests: Requests;
  toolbox: Toolbox;
  checks: Pick<Checks, 'before' | 'betweenSteps'>;
  wantsTitles(): boolean;
  emit<Name extends keyof ReplyEvents>(name: Name, payload: ReplyEvents[Name]): void;
}

/** For a turn that is one of several. None is offered tools, or each would act and take notes for one prompt. */
export interface SideBySide {
  place: TurnReply['place'];
  time: string;
  /** Its prompt is an earlier one. */
  isPast: boolean;
}

/**
 * One reply, in steps: the model writes, its tool calls are made, and it writes again. A step is saved together
 * with a result for each call, so that wherever the turn is cut, the chat is valid.
 */
export class Turn {
  readonly id = randomId();
  reply: TurnReply;
  /** The text of all its steps. */
  said = '';
  done?: Promise<void>;
  isClosing = false;
  private readonly stopper = new AbortController();
  private runner?: StepRunner;
  private checkpoints = Promise.resolve();
  private untold = { content: '', reasoning: '' };
  private readonly tellSoon = throttle(() => this.tell(), DELTA_MS);
  private onApproval?: (approval: Approval) => void;

  constructor(
    private readonly services: TurnServices,
    readonly chat: string,
    readonly prompt: string,
    private readonly choice: ModelChoice,
    private readonly beside?: SideBySide,
  ) {
    this.reply = this.stepAfter(prompt, beside?.time);
  }

  stop(): void {
    this.stopper.abort();
    this.onApproval?.('deny');
  }

  approve(call: string, approval: Approval): void {
    if (this.reply.calling?.id === call) this.onApproval?.(approval);
  }

  /** Sends the text that has gathered. It must go before any copy of the reply does, or it would be added twice. */
  tell(): void {
    const { untold } = this;
    this.untold = { content: '', reasoning: '' };
    if (untold.content || untold.reasoning) this.services.emit('reply.delta', { turn: this.id, ...untold });
  }

  /** Never rejects. */
  async run(): Promise<void> {
    for (let steps = 0; ; steps++) {
      this.announce();
      void this.checkpoint();
      const timer = setInterval(() => this.checkpoint(), CHECKPOINT_MS);
      await this.step(steps).catch((error) => {
        const failure = { status: 'failed', error: errorMessage(error) };
        Object.assign(this.reply.message, this.stopper.signal.aborted ? { status: 'stopped' } : failure);
      });
      clearInterval(timer);
      this.tell();
      await this.checkpoints;
      if (!(await this.save())) return;
      await this.services.store
        .leaveTrace(this.chat, () => this.services.checkpoints.remove(this.reply))
        .catch(() => {});

      const { message, results } = this.reply;
      this.said += message.content;
      const last = results?.at(-1);
      if (!last || message.status) return;
      this.reply = { ...this.stepAfter(last.id), isFollowUp: true };
    }
  }

  private stepAfter(parent: string, time = new Date().toISOString()): TurnReply {
    const message: Message = { id: randomId(), parent, role: 'assistant', content: '', time, ...this.choice };
    return { turn: this.id, chat: this.chat, message, ...(this.beside && { place: this.beside.place }) };
  }

  private async step(steps: number): Promise<void> {
    const { reply, services, chat } = this;
    const { message } = reply;
    const { signal } = this.stopper;
    if (steps > 0) signal.throwIfAborted();
    if (steps === MOST_STEPS) {
      message.status = 'interrupted';
      message.error = `The model called tools ${MOST_STEPS} times in a row. Retry to let it go on.`;
      return;
    }
    // The SDK is loaded on first use, to keep it out of start-up.
    const [{ StepRunner }, { makeCalls }] = await Promise.all([import('./steps'), import('./tools/calls')]);
    this.runner ??= await StepRunner.open(services, chat, this.prompt, this.choice, signal, this.beside);
    if (steps > 0) await this.runner.compactIfFull(signal);
    const { citable } = this.runner;
    if (citable) {
      message.citable = citable;
      this.announce();
    }
    const began = performance.now();
    const ending = await this.runner.ask({
      signal,
      readAttachment: (file) => services.store.readAttachment(chat, file),
      onDelta: (field, text) => {
        message[field] = (message[field] ?? '') + text;
        this.untold[field] += text;
        this.tellSoon();
      },
      onWait: (waiting) => {
        reply.waiting = waiting;
        this.announce();
      },
    });
    Object.assign(message, ending, { seconds: Math.round(performance.now() - began) / 1000 });
    if (!message.tool_calls) return;
    await makeCalls(reply, {
      tools: this.runner.tools,
      longestResult: this.runner.roomFor(message),
      toolbox: services.toolbox,
      signal,
      onProgress: () => {
        this.announce();
        return this.checkpoint();
      },
      approval: () =>
        new Promise((resolve) => {
          this.onApproval = resolve;
          this.announce();
        }),
    });
    this.runner.extend([message, ...(reply.results ?? [])]);
  }

  private announce(): void {
    this.tell();
    this.services.emit('reply.state', this.reply);
  }

  /** A failed checkpoint is not worth stopping for: the final save reports the same fault. */
  private checkpoint(): Promise<void> {
    const { reply } = this;
    if (reply.calling?.question) return this.checkpoints; // Nothing changes, perhaps for hours.
    this.checkpoints = this.checkpoints
      .then(() => {
        const { chat, message, results, place } = reply;
        // One that only waits to be saved has ended as it should.
        const cut = reply.unsaved ? message : { status: 'interrupted' as const, ...message };
        const { store, checkpoints } = this.services;
        return store.leaveTrace(chat, () => checkpoints.write({ chat, message: cut, results, place }));
      })
      .catch(() => {});
    return this.checkpoints;
  }

  /** Keeps trying, as when a disk is full. False if the app quit first, which leaves it to the checkpoint. */
  private async save(): Promise<boolean> {
    for (;;) {
      try {
        await this.services.store.attachReply(this.reply);
        return true;
      } catch (error) {
        this.reply.unsaved = errorMessage(error);
        this.announce();
        await this.checkpoint();
        if (this.isClosing) return false;
        await sleep(SAVE_RETRY_MS);
      }
    }
  }
}
