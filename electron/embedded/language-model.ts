import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4Message,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import type { ChatHistoryItem } from 'node-llama-cpp';
import type { Engine } from './engine';
import type { Generation, Piece } from './protocol';

/** In tokens. At other efforts the model thinks for as long as it likes. */
const THOUGHT_BUDGETS: Record<string, number> = { none: 0, low: 512, medium: 2048 };

type Ending = Pick<LanguageModelV4GenerateResult, 'finishReason' | 'usage'>;

/** A model in the embedded engine, as the AI SDK calls it. It ignores any tools that it is offered. */
export function languageModel(
  engine: Engine,
  modelId: string,
  model: Pick<Generation, 'path' | 'contextSize'>,
): LanguageModelV4 {
  async function run(options: LanguageModelV4CallOptions, hear: (piece: Piece) => void): Promise<Ending> {
    const { prompt, temperature, maxOutputTokens: maxTokens, reasoning = '' } = options;
    const signal = options.abortSignal ?? new AbortController().signal;
    const thoughtTokens = THOUGHT_BUDGETS[reasoning];
    const generation = {
      ...model,
      history: prompt.map(historyItemOf),
      temperature,
      maxTokens,
      thoughtTokens,
    };
    // Stop takes effect at once, even while this waits for another chat's reply to end.
    const stopped = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason), { once: true }),
    );
    const { finish, input, output } = await Promise.race([
      stopped,
      engine.generate(generation, (piece) => signal.aborted || hear(piece), signal),
    ]);
    return {
      finishReason: { unified: finish, raw: undefined },
      usage: {
        inputTokens: { total: input, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
        outputTokens: { total: output, text: undefined, reasoning: undefined },
      },
    };
  }

  return {
    specificationVersion: 'v4',
    provider: 'embedded',
    modelId,
    supportedUrls: {},
    async doGenerate(options) {
      const content: { type: Piece['kind']; text: string }[] = [];
      const ending = await run(options, ({ kind, text }) => content.push({ type: kind, text }));
      return { ...ending, content, warnings: [] };
    },
    async doStream(options) {
      const { readable, writable } = new TransformStream<LanguageModelV4StreamPart>();
      const writer = writable.getWriter();
      // The reader may have left.
      const send = (part: LanguageModelV4StreamPart): void => void writer.write(part).catch(() => {});
      const opened = new Set<Piece['kind']>();
      void run(options, ({ kind, text }) => {
        if (!opened.has(kind)) send({ type: `${kind}-start`, id: kind });
        opened.add(kind);
        send({ type: `${kind}-delta`, id: kind, delta: text });
      })
        .then((ending) => {
          for (const kind of opened) send({ type: `${kind}-end`, id: kind });
          send({ type: 'finish', ...ending });
        })
        .catch((error) => send({ type: 'error', error }))
        .then(() => writer.close())
        .catch(() => {});
      return { stream: readable };
    },
  };
}

/** The model is listed as taking neither tools nor images, so its requests hold only text. */
function historyItemOf({ role, content }: LanguageModelV4Message): ChatHistoryItem {
  if (role === 'system') return { type: 'system', text: content };
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return role === 'assistant' ? { type: 'model', response: [text] } : { type: 'user', text };
}
