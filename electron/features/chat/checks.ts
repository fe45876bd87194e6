// What happens before a request: it must be possible, it must fit, and it must not cost a surprise.

import { coded, errorMessage } from '#shared/base/errors';
import { fromJson } from '#shared/base/json';
import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import type { ChatView } from '#shared/chat-view';
import type { Budget } from '#shared/context/build-context';
import { buildContext, focusAt, messagesIn, outlineBefore } from '#shared/context/build-context';
import { dueCompaction, focusThatFits, planCompaction, quoteCompaction } from '#shared/context/compaction';
import type { Outline } from '#shared/context/outline';
import { outlineOf } from '#shared/context/outline';
import { budgetFor, costsMoreThanUsual, describeOverflow } from '#shared/context/quote';
import type { ContextEvents } from '#shared/ipc/context';
import type { TurnAnswer, TurnQuestion } from '#shared/ipc/replies';
import type { ModelInfo } from '#shared/models/model';
import { modelKey } from '#shared/models/model';
import type { ModelServices } from '../../models/calling/billing';
import type { Compacting } from './compact';
import { Errands } from './errands';
import type { Requests } from './request/requests';

/** Whoever asked for the request. One that cannot ask the user answers "cancel". */
export interface Caller {
  ask(question: TurnQuestion): Promise<TurnAnswer>;
  tell<Name extends keyof ContextEvents>(name: Name, payload: ContextEvents[Name]): void;
  /** As when its page has loaded anew. Its prompt is then back in the draft, and must not be sent as well. */
  isGone?(): boolean;
}

export const NOBODY: Caller = { ask: async () => 'cancel', tell() {} };

export interface CheckServices extends ModelServices {
  requests: Requests;
  /** Whether a chat may write memory, in which case what matters is noted before it is summarised. */
  takesNotes(chat: string): Promise<boolean>;
  note: Compacting['note'];
}

export interface PlannedRequest {
  /** Absent before a chat's first prompt. */
  chat?: string;
  /** The one that a new chat starts in. */
  project?: string;
  settings: ChatSettings & { model: ModelChoice };
  isTemporary?: boolean;
  /** The message whose place the prompt takes. Without one, it follows the last. */
  at?: string;
  /** The size of a prompt that is not in the chat yet. */
  promptTokens?: number;
}

interface Sized extends PlannedRequest {
  view?: ChatView;
  outline: Outline;
  model: ModelInfo;
  budget: Budget;
  problem?: string;
}

// The models' SDK is loaded on first use, to keep it out of start-up.
const compactor = () => import('./compact');

export class Checks {
  private readonly summarising = new Errands('stillSummarising');

  constructor(private readonly services: CheckServices) {}

  /** Compacts the chat if need be. Throws if the request cannot be made. False if it is dear, and was declined. */
  async before(request: PlannedRequest, caller: Caller): Promise<boolean> {
    let sized = await this.size(request);
    if (sized.problem) throw new Error(sized.problem);
    this.summarising.assertIdle(request.chat ?? '');
    const isDue = dueCompaction(sized.outline, sized.budget) !== undefined;
    const isCalledOff = isDue && !(await this.offerSummary(sized, caller, true));
    if (isDue) sized = await this.size(request);

    const { view, outline, model, budget } = sized;
    const { tokens, overflows } = buildContext(outline, budget);
    if (overflows) throw new Error(describeOverflow(model, tokens));
    if (isCalledOff) throw coded('summaryCalledOff');
    const last = view?.totals.last;
    const lastTokens = last && modelKey(last) === modelKey(request.settings.model) ? last.input : 0;
    return (
      !costsMoreThanUsual(model, tokens, lastTokens) ||
      (await caller.ask({ kind: 'cost', model, tokens })) === 'send'
    );
  }

  /** The /compact command. False if the user called it off. */
  async compactNow(chat: string, model: ModelChoice, caller: Caller): Promise<boolean> {
    this.summarising.assertIdle(chat);
    return this.offerSummary(await this.size({ chat, settings: { model } }), caller, false);
  }

  /** Between the steps of a reply. Says whether it compacted. */
  betweenSteps(chat: string, job: Omit<Compacting, 'note' | 'onProgress'>): Promise<boolean> {
    const { services } = this;
    return this.summarising.run(chat, async () => {
      const whole = { ...job, note: services.note, onProgress() {} };
      return (await compactor()).compactIfDue(
        services,
        await services.store.read(chat),
        whole,
        await services.takesNotes(chat),
      );
    });
  }

  stopSummarising(chat: string): void {
    this.summarising.stop(chat);
  }

  private async size(request: PlannedRequest): Promise<Sized> {
    const { store, models, requests } = this.services;
    const json = request.chat && (await store.view(request.chat));
    const view = json ? fromJson(json) : undefined;
    const { id, private: isPrivate, settings } = view?.head ?? {};
    const { project } = view?.head ?? request;
    const isTemporary = view ? view.isTemporary : request.isTemporary;
    const [{ info: model }, sections] = await Promise.all([
      models.open(request.settings.model),
      requests.sections({
        id,
        project,
        private: isPrivate,
        isTemporary,
        settings: { ...settings, ...request.settings },
      }),
    ]);
    const entries = view?.outline.messages ?? [];
    const promptTokens = request.promptTokens ?? entries.find((each) => each.id === request.at)?.tokens;
    return {
      ...request,
      view,
      model,
      outline: outlineBefore(view?.outline ?? { messages: [], focus: 0 }, request.at),
      budget: budgetFor(sections, model, promptTokens),
      problem: sections.find((section) => section.problem)?.problem,
    };
  }

  /** Summarises unasked if that is cheap. False if the user called it off. */
  private async offerSummary(sized: Sized, caller: Caller, isSending: boolean): Promise<boolean> {
    const { chat = '', outline, model, budget } = sized;
    const { overflows } = buildContext(outline, budget);
    const plan = planCompaction(outline, budget);
    if (!plan && overflows) throw coded('summaryNoHelp');
    if (!plan) throw coded('summaryAllRecent');
    const { isDear, ...quote } = quoteCompaction(model, plan, {
      overflows,
      takesNotes: await this.services.takesNotes(chat),
    });
    const focus = overflows || isSending ? focusThatFits(outline, budget) : undefined;
    const question: TurnQuestion & { kind: 'compaction' } = {
      kind: 'compaction',
      ...quote,
      model,
      messages: messagesIn(plan.unread),
      tokens: plan.tokens,
      overflows,
      canSend: isSending && !overflows,
      canFocus: focus !== undefined,
    };
    // Whoever undid a summary wants no other unasked.
    let answer = isDear || (isSending && outline.hasUndoneSummary) ? await caller.ask(question) : 'summarise';
    while (answer === 'summarise') {
      try {
        return await this.summarising.run(chat, (signal) => this.summarise(chat, sized, caller, signal));
      } catch (error) {
        answer = await caller.ask({ ...question, failure: errorMessage(error) });
      }
    }
    if (answer === 'focus') await this.services.store.edit(chat, [focusAt(outline, focus ?? 0)]);
    return answer !== 'cancel';
  }

  /** False if the user stopped it. */
  private async summarise(
    chat: string,
    { view, settings, budget, at }: Sized,
    caller: Caller,
    signal: AbortSignal,
  ): Promise<boolean> {
    const { store, note } = this.services;
    const onProgress = (done?: number): void => caller.tell('context.compacting', { chat, done });
    onProgress(0);
    try {
      const job = { model: settings.model, fixed: budget.fixed ?? 0, before: at, signal, note, onProgress };
      const made = await (await compactor()).compact(this.services, await store.read(chat), job);
      const [before, after] = [view?.outline, outlineOf(await store.read(chat))].map(
        (each) => each && buildContext(each, budget),
      );
      const tokens = [before?.tokens ?? 0, after?.tokens ?? 0];
      caller.tell('context.compacted', {
        chat,
        ...made,
        messages: messagesIn(after?.summary?.covers ?? []),
        tokens,
      });
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      throw error;
    } finally {
      onProgress();
    }
  }
}
