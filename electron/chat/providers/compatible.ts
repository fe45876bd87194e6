import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Adapter } from './adapter';
import { listOpenAiModels } from './openai-list';

export const compatible: Adapter = {
  list: listOpenAiModels,
  prepare: ({ provider, key, fetch, info }) => ({
    model: createOpenAICompatible({
      name: 'server',
      baseURL: provider.baseUrl,
      apiKey: key,
      fetch,
      includeUsage: true,
    })(info.id),
    // OpenAI itself may be at this address. Other servers can refuse a field that they do not know.
    providerOptions: URL.parse(provider.baseUrl)?.hostname.endsWith('.openai.com')
      ? { server: { store: false } }
      : {},
  }),
};
