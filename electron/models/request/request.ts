import { buildContext } from '#shared/context/build-context';
import { describeOverflow } from '#shared/context/quote';
import type { ChatRequest } from '#shared/context/request';
import { tokensIn } from '#shared/context/sections';
import { estimateTokens, messageTokens } from '#shared/context/tokens';
import type { ModelInfo } from '#shared/models/model';

/** A request's size in tokens. Throws if the model has no room for it, for some servers would cut it unasked. */
export function measure({ settings, sections, messages }: ChatRequest, model: ModelInfo): number {
  const entries = messages.map((message) => ({
    id: message.id,
    role: message.role,
    tokens: messageTokens(message),
  }));
  const fixed = sections ? tokensIn(sections) : estimateTokens(settings.system ?? '');
  const budget = { limit: model.contextWindow, fixed };
  const { tokens, overflows } = buildContext({ messages: entries, focus: 0 }, budget);
  if (overflows) throw new Error(describeOverflow(model, tokens));
  return tokens;
}
