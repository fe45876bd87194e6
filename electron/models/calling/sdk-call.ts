import type { FinishReason, LanguageModelUsage, ProviderMetadata } from 'ai';
import type { ChatSettings } from '#shared/chat/schema';
import { costOf, type ModelInfo, type Usage } from '#shared/models/model';
import type { ConnectedModel } from '../protocol/connection';
import type { Adapter, CallOptions } from '../providers/adapter';

// The SDK would print its warnings, such as one about a setting that a model ignores.
globalThis.AI_SDK_LOG_WARNINGS = false;

type SdkCall = ReturnType<Adapter['prepare']> & {
  reasoning?: ChatSettings['effort'];
  abortSignal: AbortSignal;
  maxRetries: number;
};

/** What every call to the SDK has in common. Retries are ours, so that the user can see them. */
export function sdkCall(adapter: Adapter, model: ConnectedModel, options: CallOptions): SdkCall {
  const effort = model.info.reasons === false ? undefined : options.effort;
  return {
    ...adapter.prepare(model, { ...options, effort }),
    reasoning: effort,
    abortSignal: options.signal,
    maxRetries: 0,
  };
}

/** Why a model stopped. The SDK takes a pause for an end, and knows only the big providers' words for the rest. */
export function finishOf(step: {
  finishReason: FinishReason;
  rawFinishReason?: string;
}): FinishReason | 'paused' {
  const { finishReason, rawFinishReason: said = '' } = step;
  if (said === 'pause_turn') return 'paused';
  if (finishReason !== 'other') return finishReason;
  if (/length|max_|limit/i.test(said)) return 'length';
  return /^(eo[sgt]|end|stop|complete|finished|done|normal|tool_)/i.test(said) ? 'stop' : 'other';
}

/** Undefined if the provider did not count. */
export function reportedUsage(
  model: ModelInfo,
  { inputTokens: input, outputTokens: output, inputTokenDetails }: LanguageModelUsage,
  metadata?: ProviderMetadata,
): Usage | undefined {
  if (!input && !output) return undefined;
  const { cacheReadTokens: cached, cacheWriteTokens: written } = inputTokenDetails;
  const charged = (metadata?.openrouter?.usage as { cost?: number } | undefined)?.cost;
  return {
    input,
    output,
    ...(cached && { cached }),
    cost: charged ?? costOf(model, { input, output, cached, written }),
    ...(charged === undefined && model.isPriceEstimated && { estimated: true }),
  };
}

/** For a request that was billed though it brought no count, as when it was stopped. */
export function estimatedUsage(model: ModelInfo, input: number, output: number): Usage {
  return { input, output, cost: costOf(model, { input, output }), estimated: true };
}
