import { setTimeout as sleep } from 'node:timers/promises';
import { type FinishReason, streamText } from 'ai';
import type { LiveReply } from '#shared/chat/reply';
import type { Message } from '#shared/chat/schema';
import { estimateTokens } from '#shared/context/tokens';
import type { ConnectedModel } from './connection';
import { describeDelay, explainError } from './explain-error';
import { faultOf } from './fault';
import { toModelPrompt } from './model-messages';
import { adapterFor } from './providers/adapters';
import { type ChatRequest, measure } from './request';
import { estimatedUsage, reportedUsage, sdkCall } from './sdk-call';

export type Ending = Pick<Message, 'status' | 'error' | 'usage'>;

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

const CUT_SHORT: Ending = { status: 'interrupted' };
const FINISHES: Partial<Record<FinishReason, Ending>> = {
  stop: {},
  length: { ...CUT_SHORT, error: 'The reply reached the model’s length limit. Ask it to go on.' },
  'content-filter': {
    status: 'failed',
    error: 'The provider’s content filter stopped this reply. Reword the prompt, or choose another model.',
  },
};

/** Asks the model. It throws only if the request cannot be made: each way in which a stream can end is an `Ending`. */
export async function streamReply(
  model: ConnectedModel,
  request: ChatRequest,
  listener: ReplyListener,
): Promise<Ending> {
  const { signal } = listener;
  const { info, provider } = model;
  const { effort, temperature } = request.settings;
  const tokens = measure(request, info);
  const adapter = await adapterFor(provider);
  const prompt = await toModelPrompt(request, {
    read: listener.readAttachment,
    accepts: (type) => info.seesImages !== false && !adapter.unreadImages?.includes(type),
  });
  let received = '';

  async function attempt(): Promise<Ending> {
    const { stream } = streamText({
      ...sdkCall(adapter, model, { effort, isConversation: true, signal }),
      ...prompt,
      temperature,
      onError: () => {}, // The default logs it; it arrives below as a part too.
    });
    for await (const part of stream) {
      if (part.type === 'text-delta' || part.type === 'reasoning-delta') {
        received += part.text;
        listener.onDelta(part.type === 'text-delta' ? 'content' : 'reasoning', part.text);
      } else if (part.type === 'error') throw part.error;
      else if (part.type === 'finish-step') {
        const usage = reportedUsage(info, part.usage, part.providerMetadata);
        const ending = FINISHES[part.finishReason] ?? CUT_SHORT;
        if (received || ending.error) return { ...ending, usage };
        return {
          status: 'failed',
          error: `${provider.name} sent an empty reply. Retry, or choose another model.`,
          usage,
        };
      }
    }
    return signal.aborted ? { status: 'stopped' } : CUT_SHORT;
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
      if (received || !fault.mayPass || backOff === undefined || wait > LONGEST_WAIT_MS)
        return { status: 'failed', error: explainError(error, model) };
      listener.onWait({
        reason: describeDelay(fault, provider),
        until: new Date(Date.now() + wait).toISOString(),
      });
      await sleep(wait, undefined, { signal }).catch(() => {});
      listener.onWait();
      return signal.aborted ? { status: 'stopped' } : persist(later);
    }
  }

  const { usage: reported, ...ending } = await persist(BACK_OFF_MS);
  const usage = reported ?? (received ? estimatedUsage(info, tokens, estimateTokens(received)) : undefined);
  return { ...ending, ...(usage && { usage }) };
}
