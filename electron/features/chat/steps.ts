import { clamp, sumBy } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import { citableIn } from '#shared/chat/excerpts';
import type { Message, ModelChoice } from '#shared/chat/schema';
import { isNearLimit } from '#shared/context/compaction';
import type { ChatRequest } from '#shared/context/request';
import { tokensIn } from '#shared/context/sections';
import { messageTokens } from '#shared/context/tokens';
import { KINDS } from '#shared/models/kinds';
import { bill } from '../../models/calling/billing';
import {
  type Ending,
  type ReplyListener,
  type RequestOptions,
  streamReply,
} from '../../models/calling/stream-reply';
import type { ConnectedModel } from '../../models/protocol/connection';
import { type Fault, isAboutImages } from '../../models/protocol/fault';
import { hasEarlierImages } from '../../models/request/images';
import { measure } from '../../models/request/request';
import { isAboutTools, lacksTools, type Offer, type Tool, toolSection } from '../../models/request/tool';
import type { SideBySide, TurnServices } from './turn';

/** In characters. */
export const LONGEST_RESULT = 20_000;
const SHORTEST_RESULT = 200;

const ABOUT_STATE = /signature|thinking.{0,3}block|encrypted|reasoning_details|type 'reasoning'/i;
const ABOUT_SUMMARIES = /reasoning.summar/i;

/** What a refused request is tried without, the least first. */
const SACRIFICES = [
  { tools: true, images: false },
  { tools: false, images: true },
  { tools: true, images: true },
];

/** Asks a model for the steps of one turn, and does without whatever the model turns out to refuse. */
export class StepRunner {
  tools: Tool[];
  private readonly requestOptions: RequestOptions;
  /** For the user, with the next step that succeeds. */
  private readonly notices: string[];
  private mayCompact = true;
  private hasToldOfImages = false;

  private constructor(
    private readonly services: TurnServices,
    private readonly chat: string,
    private readonly choice: ModelChoice,
    private readonly model: ConnectedModel,
    private request: ChatRequest,
    { tools, problems }: Offer,
  ) {
    this.tools = tools;
    this.notices = [...problems];
    this.requestOptions = {
      searchesWeb: services.toolbox.searchesWeb(request) && KINDS[model.provider.kind].searchesWeb,
    };
  }

  static async open(
    services: TurnServices,
    chat: string,
    prompt: string,
    choice: ModelChoice,
    signal: AbortSignal,
    beside?: SideBySide,
  ): Promise<StepRunner> {
    const { requests, models, toolbox } = services;
    const [request, model] = await Promise.all([
      requests.forTurn(chat, prompt, choice, beside?.isPast),
      models.open(choice),
    ]);
    const offer = beside
      ? { tools: [], problems: [] }
      : await toolbox.offer(request.chat ?? {}, model.info, signal);
    return new StepRunner(services, chat, choice, model, request, offer);
  }

  async ask(listener: ReplyListener): Promise<Omit<Ending, 'fault' | 'omittedImages'>> {
    const { model, choice, requestOptions, services } = this;
    const attempt = (tools: Tool[], more?: RequestOptions): Promise<Ending> =>
      streamReply(model, this.requestWith(tools), listener, { ...requestOptions, ...more, tools });

    let answer = await attempt(this.tools);
    if (answer.fault && !requestOptions.hidesReasoning && ABOUT_SUMMARIES.test(answer.fault.detail)) {
      requestOptions.hidesReasoning = true;
      answer = await attempt(this.tools);
    }
    if (this.refusesState(answer.fault)) {
      requestOptions.isStateless = true;
      answer = await attempt(this.tools);
    }
    if (answer.tool_calls && this.tools.length > 0) services.toolbox.noteAcceptance(choice);

    const refusals: Fault[] = [];
    const hasImages = !requestOptions.omitsEarlierImages && hasEarlierImages(this.request.messages);
    for (const { tools, images } of SACRIFICES) {
      if (!answer.fault) break;
      if ((tools && this.tools.length === 0) || (images && !hasImages)) continue;
      if (!mayMend(answer.fault, { tools, images })) continue;
      refusals.push(answer.fault);
      answer = await attempt(tools ? [] : this.tools, images ? { omitsEarlierImages: true } : {});
      if (answer.fault) continue;
      if (images) requestOptions.omitsEarlierImages = true;
      if (tools) this.doWithoutTools(refusals);
    }

    const { fault, omittedImages, ...ending } = answer;
    if (omittedImages && !this.hasToldOfImages) {
      this.hasToldOfImages = true;
      this.notices.push(
        `${choice.model} answered without ${plural(omittedImages, 'earlier image')} that it cannot take.`,
      );
    }
    if (fault)
      await services.models.learnFrom(choice, fault, measure(this.requestWith(this.tools), model.info));
    await bill(services, this.chat, model, ending.usage);
    if (!ending.status && this.notices.length > 0) ending.error = this.notices.splice(0).join(' ');
    return ending;
  }

  get citable(): Message['citable'] {
    return citableIn(this.request.messages);
  }

  /** Until it compacts, a turn's requests only grow, whatever happens to the chat. That keeps signatures valid. */
  extend(messages: Message[]): void {
    this.request.messages.push(...messages);
  }

  /** Once the results of calls have nearly filled the window, has the exchanges before this one summarised. */
  async compactIfFull(signal: AbortSignal): Promise<void> {
    const { sections = [], messages } = this.requestWith(this.tools);
    const tokens = tokensIn(sections) + sumBy(messages, messageTokens);
    if (!this.mayCompact || !isNearLimit({ tokens }, { limit: this.model.info.contextWindow })) return;
    const current = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
    const fixed = tokensIn(sections.filter(({ kind }) => kind !== 'summary')) + sumBy(current, messageTokens);
    try {
      if (
        await this.services.checks.betweenSteps(this.chat, {
          model: this.choice,
          fixed,
          before: current[0]?.id,
          signal,
        })
      )
        this.request = await this.services.requests.forTurn(this.chat, current.at(-1)?.id ?? '', this.choice);
    } catch (error) {
      signal.throwIfAborted();
      // The next step may fit all the same, and another attempt would be billed too.
      this.mayCompact = false;
      this.notices.push(`Older exchanges could not be summarised. ${errorMessage(error)}`);
    }
  }

  /** The characters that each result of a step may have. One can be a whole token, and the answer needs room too. */
  roomFor(step: Message): number {
    const { info } = this.model;
    const used = measure(this.requestWith(this.tools), info) + messageTokens(step);
    const share = ((info.contextWindow ?? Infinity) - used) / 2 / (step.tool_calls?.length ?? 1);
    return clamp(Math.floor(share), SHORTEST_RESULT, LONGEST_RESULT);
  }

  /** Only a server's plain word that the model has no tools counts beyond this turn. */
  private doWithoutTools(refusals: Fault[]): void {
    const { choice, services } = this;
    this.tools = [];
    // The fault may lie in one of the user's tools, or in joining them to a search, and not in the model.
    if (services.toolbox.serversOf(this.request).length > 0)
      this.notices.push(`${choice.model} refused this chat’s tools, so it answered without them.`);
    else if (this.requestOptions.searchesWeb || !refusals.some(lacksTools))
      this.notices.push(`${choice.model} refused the first request, so this reply was made without tools.`);
    else {
      services.toolbox.noteRefusal(choice);
      this.notices.push(
        `${choice.model} cannot use tools, so it will not take notes or search past chats. To try again, see Settings, Tools.`,
      );
    }
  }

  private requestWith(tools: Tool[]): ChatRequest {
    const others = (this.request.sections ?? []).filter(({ kind }) => kind !== 'tools');
    return { ...this.request, sections: [toolSection(tools), ...others] };
  }

  /** As when the key now belongs to another account. */
  private refusesState(fault?: Fault): boolean {
    const hasState =
      !this.requestOptions.isStateless && this.request.messages.some((each) => each.provider_state);
    return hasState && fault?.kind === 'refused' && ABOUT_STATE.test(fault.detail);
  }
}

/** Servers without tools or sight say so with a 400, a 404 or a 500, and some do not say why. */
function mayMend(fault: Fault, without: { tools: boolean; images: boolean }): boolean {
  if (!['refused', 'server', 'unknown-model'].includes(fault.kind)) return false;
  const [tools, images] = [isAboutTools(fault), isAboutImages(fault)];
  return tools || images ? (tools && without.tools) || (images && without.images) : fault.kind === 'refused';
}
