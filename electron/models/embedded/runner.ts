import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import {
  type ChatWrapper,
  getLlama,
  type Llama,
  LlamaChat,
  LlamaLogLevel,
  type LlamaModel,
  resolveChatWrapper,
} from 'node-llama-cpp';
import { coded, errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import { MAKE_ROOM } from '#shared/context/quote';
import type { Generated, Generation, Piece } from './protocol';

/** Left to itself the library always takes the likeliest token, which sends small models round in circles. */
const SAMPLING = { temperature: 0.7, topK: 40, topP: 0.95 };
/** For the tokens that the library adds to a reply, such as those around reasoning. */
const MARGIN = 16;

class WindowFullError extends Error {}

/** When the window fills, the library silently drops the start of the chat. It first asks how much to drop. */
const NEVER_SHIFT = {
  size(): never {
    throw new WindowFullError();
  },
};

/** Runs one model at a time, and keeps it loaded so that the next prompt need not read the chat again. */
export class Runner {
  private llama?: Llama;
  private loaded?: { path: string; contextSize: number; chat: LlamaChat };

  async generate(
    generation: Generation,
    hear: (piece: Piece) => void,
    signal: AbortSignal,
  ): Promise<Generated> {
    const { history, functions, contextSize, thoughtTokens, maxTokens = contextSize } = generation;
    const chat = await this.load(generation);
    // The library would teach any model a way to call them, but one that was not trained for it only gets confused.
    if (functions && !/\btools\b/.test(templateOf(chat.model)))
      throw coded('toolsUnsupported', { name: basename(generation.path) });
    const { contextText } = chat.chatWrapper.generateContextState({
      chatHistory: history,
      availableFunctions: functions,
      documentFunctionParams: true,
    });
    const input = contextText.tokenize(chat.model.tokenizer).length;
    const room = contextSize - input - MARGIN;
    if (room <= 0) {
      throw coded('noRoomForReply', {
        amount: plural(input, 'token'),
        contextSize: contextSize.toLocaleString('en'),
        room: MAKE_ROOM,
      });
    }

    const { tokenMeter } = chat.sequence;
    const before = tokenMeter.getState();
    const response = await chat
      .generateResponse(history, {
        ...SAMPLING,
        temperature: generation.temperature ?? SAMPLING.temperature,
        maxTokens: Math.min(room, maxTokens),
        budgets: { thoughtTokens },
        functions,
        documentFunctionParams: true,
        // Nothing else ends a row of calls, and a small model can repeat one until the window is full.
        maxParallelFunctionCalls: 1,
        contextShift: NEVER_SHIFT,
        signal,
        onResponseChunk: ({ segmentType, text }) =>
          text && hear({ kind: segmentType === 'thought' ? 'reasoning' : 'text', text }),
      })
      .catch((error) => (error instanceof WindowFullError ? undefined : Promise.reject(error)));
    const [call] = response?.functionCalls ?? [];
    return {
      finish: !response || response.metadata.stopReason === 'maxTokens' ? 'length' : 'stop',
      call: call && { name: call.functionName, input: call.params },
      input,
      output: tokenMeter.diff(before).usedOutputTokens,
    };
  }

  private async load({ path, contextSize }: Generation): Promise<LlamaChat> {
    if (this.loaded?.path === path && this.loaded.contextSize === contextSize) return this.loaded.chat;
    await this.loaded?.chat.model.dispose();
    this.loaded = undefined;
    this.llama ??= await startLlama();
    const model = await this.llama
      .loadModel({ modelPath: path, gpuLayers: { fitContext: { contextSize } } })
      .catch((error) => {
        throw coded('modelNotLoaded', { name: basename(path), reason: errorMessage(error) });
      });
    try {
      const context = await model.createContext({ contextSize });
      const contextSequence = context.getSequence({ contextShift: NEVER_SHIFT });
      const chat = new LlamaChat({ contextSequence, chatWrapper: wrapperFor(model) });
      this.loaded = { path, contextSize, chat };
      return chat;
    } catch (error) {
      await model.dispose();
      throw coded('modelNotStarted', { reason: errorMessage(error) });
    }
  }
}

const templateOf = (model: LlamaModel): string => model.fileInfo.metadata.tokenizer.chat_template ?? '';

/** The library prefers a built-in format that resembles the model's template, even one that knows no reasoning. */
function wrapperFor(model: LlamaModel): ChatWrapper {
  const usual = resolveChatWrapper(model);
  const reasons = templateOf(model).includes('<think>');
  return reasons && !usual.settings.segments?.thought
    ? resolveChatWrapper(model, { type: 'jinjaTemplate' })
    : usual;
}

export async function startLlama(): Promise<Llama> {
  const llama = await getLlama({
    build: 'never',
    skipDownload: true,
    gpu: { type: 'auto', exclude: ['cuda'] },
    logLevel: LlamaLogLevel.error,
    progressLogs: false,
  }).catch((error) => {
    throw coded('engineUnsupported', { reason: errorMessage(error) });
  });
  // The threads wait for each other by spinning, so they crawl if the window has to take a core from one.
  llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism() - 1));
  return llama;
}
