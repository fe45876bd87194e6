import { setTimeout as sleep } from 'node:timers/promises';
import { type FinishReason, jsonSchema, type ModelMessage, streamText, type ToolSet } from 'ai';
import { mergeWith, uniqBy } from 'es-toolkit';
import type { Message } from '#shared/chat/schema';
import type { ChatRequest } from '#shared/context/request';
import { estimateTokens } from '#shared/context/tokens';
import type { Usage } from '#shared/models/model';
import type { LiveReply } from '#shared/reply';
import type { ConnectedModel } from '../protocol/connection';
import { describeDelay, explainError } from '../protocol/explain-error';
import { type Fault, faultOf, isAboutImages } from '../protocol/fault';
import { adapterFor } from '../providers/adapters';
import { splitThinking, ThinkingSplitter } from '../request/inline-thinking';
import { promptFor } from '../request/prompt-for';
import { measure } from '../request/request';
import { stepFrom } from '../request/step-parts';
import { isAboutTools, type ToolSpec } from '../request/tool';
import { estimatedUsage, finishOf, reportedUsage, sdkCall } from './sdk-call';

export interface Ending
  extends Pick<
    Message,
    'status' | 'error' | 'usage' | 'tool_calls' | 'sources' | 'provider_state' | 'reasoning'
  > {
  /** In place of what was streamed, if some of that turned out to be reasoning. */
  content?: string;
  /** How many images the model was not sent. */
  omittedImages?: number;
  /** Why it failed, if that was before anything had come. */
  fault?: Fault;
}

/** What one step may use, besides the request. */
export interface RequestOptions {
  tools?: ToolSpec[];
  searchesWeb?: boolean;
  /** Leaves out the signatures and encrypted reasoning of earlier replies. */
  isStateless?: boolean;
  hidesReasoning?: boolean;
  omitsEarlierImages?: boolean;
}

export interface ReplyListener {
  signal: AbortSignal;
  readAttachment(file: string): Promise<Uint8Array>;
  onDelta(field: 'content' | 'reasoning', text: string): void;
  /** Called without an argument when the wait is over. */
  onWait(waiting?: LiveReply['waiting']): void;
}

/** One for each retry, where the provider names no wait of its own. */
const BACK_OFF_MS = [1000, 2000];
const LONGEST_WAIT_MS = 120_000;
/** Anthropic pauses a long search, and goes on when it is sent what it has so far. */
const MOST_PAUSES = 5;

const CUT_SHORT: Ending = { status: 'interrupted' };
const FINISHES: Partial<Record<FinishReason | 'paused', Ending>> = {
  paused: { ...CUT_SHORT, error: 'The provider paused this reply before its end. Ask it to go on.' },
  stop: {},
  'tool-calls': {},
  length: { ...CUT_SHORT, error: 'The reply reached the model’s length limit. Ask it to go on.' },
  'content-filter': {
    status: 'failed',
    error: 'The provider’s content filter stopped this reply. Reword the prompt, or choose another model.',
  },
};

/** Asks the model once. It throws only if the request cannot be made: each way in which a stream can end is an `Ending`. */
export async function streamReply(
  model: ConnectedModel,
  request: ChatRequest,
  listener: ReplyListener,
  { tools = [], searchesWeb, isStateless, hidesReasoning, omitsEarlierImages }: RequestOptions = {},
): Promise<Ending> {
  const { signal } = listener;
  const { info, provider } = model;
  const { effort, temperature } = request.settings;
  const tokens = measure(request, info);
  const adapter = await adapterFor(provider);
  const hasTools = tools.length > 0;
  let omittedImages = 0;
  const prompt = await promptFor(model, request, listener.readAttachment, {
    hasTools,
    isStateless,
    omitsEarlier: omitsEarlierImages,
    onOmitted: () => omittedImages++,
  });
  const sources: NonNullable<Message['sources']> = [];
  const splitter = new ThinkingSplitter(listener.onDelta);
  let received = '';
  let text = '';
  let reported: Usage | undefined;

  async function attempt(soFar: ModelMessage[] = [], pauses = 0): Promise<Ending> {
    const call = sdkCall(adapter, model, {
      effort,
      isConversation: true,
      searchesWeb,
      hidesReasoning,
      signal,
    });
    const result = streamText({
      ...call,
      ...prompt,
      messages: [...prompt.messages, ...soFar],
      tools: { ...toolSetOf(tools), ...call.tools },
      temperature,
      onError: () => {}, // The default logs it; it arrives below as a part too.
    });
    let finished: Ending | undefined;
    for await (const part of result.stream) {
      if (part.type === 'text-delta') {
        received += part.text;
        text += part.text;
        splitter.push(part.text);
      } else if (part.type === 'reasoning-delta') {
        received += part.text;
        listener.onDelta('reasoning', part.text);
      } else if (part.type === 'tool-input-delta') received += part.delta;
      else if (part.type === 'source' && part.sourceType === 'url' && /^https?:/i.test(part.url))
        sources.push({ url: part.url, ...(part.title && { title: part.title }) });
      else if (part.type === 'error') throw part.error;
      else if (part.type === 'finish-step') {
        const usage = reportedUsage(info, part.usage, part.providerMetadata);
        if (usage)
          reported = mergeWith(usage, reported ?? {}, (a, b) =>
            typeof a === 'number' ? a + (b ?? 0) : undefined,
          );
        finished = FINISHES[finishOf(part)] ?? CUT_SHORT;
      }
    }
    if (signal.aborted && (!finished || finished.status)) return { ...finished, status: 'stopped' };
    if (!finished) return CUT_SHORT;
    const written = async (): Promise<ModelMessage[]> => [...soFar, ...(await result.responseMessages)];
    if (finished === FINISHES.paused && pauses < MOST_PAUSES) return attempt(await written(), pauses + 1);

    // The calls of a reply that was cut short may be cut too, so they are never made.
    const step = finished.status ? {} : stepFrom(await written(), request.messages);
    // A model may have said all that it had to before it called a tool.
    const mayBeEmpty = !finished.status && request.messages.at(-1)?.role === 'tool';
    if (received || step.tool_calls || finished.error || mayBeEmpty) return { ...finished, ...step };
    const error = `${provider.name} sent an empty reply. Retry, or choose another model.`;
    return { ...finished, status: 'failed', error };
  }

  async function persist([backOff, ...later]: number[]): Promise<Ending> {
    try {
      return await attempt();
    } catch (error) {
      if (signal.aborted) return { status: 'stopped' };
      const fault = faultOf(error);
      if (received && fault.kind === 'closed-early') return CUT_SHORT;
      const wait = fault.waitMs ?? backOff ?? 0;
      // Once text has come, asking again would be billed twice and show the reply twice.
      const mayPass = fault.mayPass && !(hasTools && isAboutTools(fault)) && !isAboutImages(fault);
      if (received || !mayPass || backOff === undefined || wait > LONGEST_WAIT_MS)
        return { status: 'failed', error: explainError(error, model), ...(!received && { fault }) };
      listener.onWait({
        reason: describeDelay(fault, provider),
        until: new Date(Date.now() + wait).toISOString(),
      });
      await sleep(wait, undefined, { signal }).catch(() => {});
      listener.onWait();
      return signal.aborted ? { status: 'stopped' } : persist(later);
    }
  }

  const ending = await persist(BACK_OFF_MS);
  splitter.release();
  const split = splitThinking(text);
  const isBilled = received || !ending.status;
  const usage = reported ?? (isBilled ? estimatedUsage(info, tokens, estimateTokens(received)) : undefined);
  return {
    ...ending,
    ...(split.reasoning && received === text && split),
    ...(omittedImages > 0 && { omittedImages }),
    ...(usage && { usage }),
    ...(sources.length > 0 && { sources: uniqBy(sources, ({ url }) => url) }),
  };
}

/** With nothing to execute, the SDK hands each call back. */
function toolSetOf(tools: ToolSpec[]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, schema }) => [name, { description, inputSchema: jsonSchema(schema) }]),
  );
}
