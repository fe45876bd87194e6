import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { streamText } from 'ai';
import type { Message } from '#shared/chat/schema';
import type { Connection } from './connection';
import { explainError } from './explain-error';
import { toModelMessages } from './model-messages';
import type { ChatRequest } from './request';

export type Ending = Pick<Message, 'status' | 'error' | 'usage'>;

const CUT_SHORT: Ending = { status: 'interrupted' };

/** Asks the model. It never throws: each way in which a stream can end is an `Ending`. */
export async function streamReply(
  connection: Connection,
  model: string,
  request: ChatRequest,
  signal: AbortSignal,
  onDelta: (field: 'content' | 'reasoning', text: string) => void,
): Promise<Ending> {
  const { provider, key, fetch } = connection;
  try {
    const server = createOpenAICompatible({
      name: 'server',
      baseURL: provider.baseUrl,
      apiKey: key,
      fetch,
      includeUsage: true,
    });
    const { stream } = streamText({
      model: server(model),
      instructions: request.settings.system || undefined,
      messages: toModelMessages(request.messages),
      abortSignal: signal,
      maxRetries: 0,
      onError: () => {}, // The default logs it; it arrives below as a part too.
    });
    for await (const part of stream) {
      if (part.type === 'text-delta') onDelta('content', part.text);
      else if (part.type === 'reasoning-delta') onDelta('reasoning', part.text);
      else if (part.type === 'error') throw part.error;
      else if (part.type === 'finish') {
        const { inputTokens: input, outputTokens: output } = part.totalUsage;
        return {
          ...(part.finishReason !== 'stop' && CUT_SHORT),
          ...(output && { usage: { input, output } }),
        };
      }
    }
  } catch (error) {
    if (!signal.aborted) return { status: 'failed', error: explainError(error, connection) };
  }
  return signal.aborted ? { status: 'stopped' } : CUT_SHORT;
}
