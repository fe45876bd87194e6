import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4Prompt,
  LanguageModelV4StreamPart,
  LanguageModelV4ToolCall,
} from '@ai-sdk/provider';
import type { ChatHistoryItem, ChatModelResponse } from 'node-llama-cpp';
import { randomId } from '../../system/hash';
import type { Engine } from './engine';
import type { Generation, Piece } from './protocol';
import { grammarOf, withoutBlanks } from './tool-grammar';

/** In tokens. At other efforts the model thinks for as long as it likes. */
const THOUGHT_BUDGETS: Record<string, number> = { none: 0, low: 512, medium: 2048 };

type Ending = Pick<LanguageModelV4GenerateResult, 'finishReason' | 'usage'> & {
  calls: LanguageModelV4ToolCall[];
};

/** A model in the embedded engine, as the AI SDK calls it. */
export function languageModel(
  engine: Engine,
  modelId: string,
  model: Pick<Generation, 'path' | 'contextSize'>,
): LanguageModelV4 {
  async function run(options: LanguageModelV4CallOptions, hear: (piece: Piece) => void): Promise<Ending> {
    const { prompt, temperature, maxOutputTokens: maxTokens, reasoning = '' } = options;
    const signal = options.abortSignal ?? new AbortController().signal;
    const thoughtTokens = THOUGHT_BUDGETS[reasoning];
    const tools = options.tools?.filter((tool) => tool.type === 'function') ?? [];
    const functions = tools.map(({ name, description, inputSchema }) => [
      name,
      { description, params: grammarOf(inputSchema) },
    ]);
    const generation = {
      ...model,
      history: historyOf(prompt),
      functions: tools.length > 0 ? Object.fromEntries(functions) : undefined,
      temperature,
      maxTokens,
      thoughtTokens,
    };
    // Stop takes effect at once, even while this waits for another chat's reply to end.
    const stopped = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason), { once: true }),
    );
    const { finish, input, output, call } = await Promise.race([
      stopped,
      engine.generate(generation, (piece) => signal.aborted || hear(piece), signal),
    ]);
    const calls = tools
      .filter(({ name }) => name === call?.name)
      .map(({ name, inputSchema }) => ({
        type: 'tool-call' as const,
        toolCallId: randomId(),
        toolName: name,
        input: JSON.stringify(withoutBlanks(call?.input ?? {}, inputSchema)),
      }));
    return {
      calls,
      finishReason: { unified: call ? 'tool-calls' : finish, raw: undefined },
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
      const { calls, ...ending } = await run(options, ({ kind, text }) => content.push({ type: kind, text }));
      return { ...ending, content: [...content, ...calls], warnings: [] };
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
        .then(({ calls, ...ending }) => {
          for (const kind of opened) send({ type: `${kind}-end`, id: kind });
          for (const call of calls) send(call);
          send({ type: 'finish', ...ending });
        })
        .catch((error) => send({ type: 'error', error }))
        .then(() => writer.close())
        .catch(() => {});
      return { stream: readable };
    },
  };
}

/** To the engine, all the steps of a reply are one item, in which each call holds its result. The last is left open. */
function historyOf(prompt: LanguageModelV4Prompt): ChatHistoryItem[] {
  const results = new Map(
    prompt
      .flatMap(({ role, content }) => (role === 'tool' ? content : []))
      .flatMap((part) =>
        part.type === 'tool-result' && 'value' in part.output
          ? [[part.toolCallId, part.output.value] as const]
          : [],
      ),
  );
  const history: ChatHistoryItem[] = [];
  function openReply(): ChatModelResponse['response'] {
    const last = history.at(-1);
    if (last?.type === 'model') return last.response;
    history.push({ type: 'model', response: [] });
    return openReply();
  }
  for (const { role, content } of prompt) {
    if (role === 'system') history.push({ type: 'system', text: content });
    else if (role === 'user')
      history.push({
        type: 'user',
        text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
      });
    else if (role === 'assistant') {
      for (const part of content) {
        if (part.type === 'text') openReply().push(part.text);
        else if (part.type === 'tool-call') {
          const { toolName: name, input: params, toolCallId } = part;
          openReply().push({
            type: 'functionCall',
            name,
            params,
            result: results.get(toolCallId),
            startsNewChunk: true,
          });
        }
      }
    }
  }
  openReply();
  return history;
}
