import { generateText } from 'ai';
import type { Message, ModelChoice } from '#shared/chat/schema';
import { estimateTokens } from '#shared/context/tokens';
import { adapterFor } from '../providers/adapters';
import { toModelPrompt } from '../request/model-messages';
import { measure } from '../request/request';
import { bill, type ModelServices } from './billing';
import { explainError } from './explain-error';
import { estimatedUsage, reportedUsage, sdkCall } from './sdk-call';

export interface Errand {
  chat: string;
  /** The chat's own, for its text goes to no other provider. */
  model: ModelChoice;
  system?: string;
  messages: Pick<Message, 'role' | 'content'>[];
  /** Reasoning counts towards it. */
  maxOutputTokens: number;
  signal: AbortSignal;
}

/** One billed call on a chat's behalf, outside its transcript. Throws, in words for the user, unless the answer is whole. */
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
  const { text, usage, providerMetadata, finishReason } = await generateText({
    ...sdkCall(adapter, model, { effort: adapter.leastEffort, isConversation: false, signal }),
    ...(await toModelPrompt(request, {
      read: (file) => services.store.readAttachment(chat, file),
      accepts: () => false,
    })),
    maxOutputTokens,
  }).catch((error) => {
    throw new Error(explainError(error, model), { cause: error });
  });
  const used =
    reportedUsage(info, usage, providerMetadata) ?? estimatedUsage(info, tokens, estimateTokens(text));
  await bill(services, chat, model, used);
  if (finishReason !== 'stop' || !text.trim()) throw new Error(`${info.id} did not finish its answer.`);
  return text;
}
