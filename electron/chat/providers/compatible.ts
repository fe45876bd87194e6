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
    providerOptions: { server: /\.openai\.com(\/|$)/.test(provider.baseUrl) ? { store: false } : {} },
  }),
};
