import { generateText } from 'ai';
import { coded } from '#shared/base/errors';
import type { Message, ModelChoice } from '#shared/chat/schema';
import { estimateTokens } from '#shared/context/tokens';
import { KINDS } from '#shared/models/kinds';
import { explainError } from '../protocol/explain-error';
import { faultOf } from '../protocol/fault';
import { adapterFor } from '../providers/adapters';
import { splitThinking } from '../request/inline-thinking';
import { toModelPrompt } from '../request/model-messages';
import { measure } from '../request/request';
import { bill, type ModelServices } from './billing';
import { estimatedUsage, finishOf, reportedUsage, sdkCall } from './sdk-call';

/** In tokens. Providers count reasoning as output, and many models cannot be kept from it. */
const ROOM_TO_THINK = 12_000;
const CUT_SHORT = '[Cut short at the model’s length limit.]';

export interface Errand {
  chat: string;
  /** The chat's own, for its text goes to no other provider. */
  model: ModelChoice;
  system?: string;
  messages: Pick<Message, 'role' | 'content'>[];
  /** For the answer. Reasoning gets room of its own. */
  maxOutputTokens: number;
  signal: AbortSignal;
}

/**
 * A billed call on a chat's behalf, outside its transcript. An answer that reached its limit is kept, and says so
 * in its last line. Throws, in words for the user, if there is no answer.
 */
export async function complete(services: ModelServices, errand: Errand): Promise<string> {
  const { chat, system, maxOutputTokens, signal } = errand;
  const model = await services.models.open(errand.model);
  const { info, provider } = model;
  const adapter = await adapterFor(provider);
  const messages = errand.messages.map(({ role, content }, n) => ({
    id: `${n}`,
    parent: null,
    role,
    content,
  }));
  const request = { settings: { system }, messages };
  const tokens = measure(request, info);
  const prompt = await toModelPrompt(request, {
    read: (file) => services.store.readAttachment(chat, file),
    accepts: () => false,
  });
  const effort = adapter.leastEffort;
  // A tenth of the window is left for a wrong estimate.
  const spare = Math.floor((info.contextWindow ?? Infinity) * 0.9) - tokens - maxOutputTokens;
  const roomy = maxOutputTokens + Math.max(0, Math.min(spare, ROOM_TO_THINK));

  async function ask(limit: number): Promise<string> {
    const result = await generateText({
      ...sdkCall(adapter, model, { effort, isConversation: false, hidesReasoning: true, signal }),
      ...prompt,
      maxOutputTokens: limit,
    }).catch(async (error) => {
      await services.models.learnFrom(errand.model, faultOf(error), tokens + limit);
      throw new Error(explainError(error, model), { cause: error });
    });
    const used =
      reportedUsage(info, result.usage, result.providerMetadata) ??
      estimatedUsage(info, tokens, estimateTokens(result.text));
    await bill(services, chat, model, used);
    const { content } = splitThinking(result.text);
    const finish = finishOf(result);
    if (content.trim() && finish === 'stop') return content;
    // Half of a list's last item could say the opposite of the whole.
    if (content.trim() && finish === 'length')
      return `${content.trim().replace(/\n.{0,300}$/, '')}\n\n${CUT_SHORT}`;
    if (finish === 'length' && limit < roomy) return ask(roomy);
    throw coded('answerUnfinished', { id: info.id });
  }

  // A model of unknown make may refuse a high limit, so it gets one only once it has needed it.
  const mayThink = !KINDS[provider.kind].isLocal && (info.reasons ?? effort !== undefined);
  return ask(mayThink ? roomy : maxOutputTokens);
}
