import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { hasVersion } from '#shared/models/kinds';
import { faultOf } from '../protocol/fault';
import type { Adapter } from './adapter';
import { listOpenAiModels } from './openai-list';

export const compatible: Adapter = {
  // People leave out the /v1, but some servers really have none, so the address as it was given comes first.
  list: (connection) =>
    listOpenAiModels(connection).catch(async (error) => {
      const { provider } = connection;
      const isAmiss = ['unknown-model', 'garbled', 'redirect', 'refused'].includes(faultOf(error).kind);
      if (!isAmiss || hasVersion(provider.baseUrl)) throw error;
      const baseUrl = `${provider.baseUrl.replace(/\/+$/, '')}/v1`;
      const models = await listOpenAiModels({ ...connection, provider: { ...provider, baseUrl } });
      return models.map((model) => ({ ...model, baseUrl }));
    }),
  prepare: ({ provider, key, fetch, info }) => ({
    model: createOpenAICompatible({
      name: 'server',
      baseURL: info.baseUrl ?? provider.baseUrl,
      apiKey: key,
      fetch,
      includeUsage: true,
    })(info.id),
    // OpenAI itself may be at this address. Other servers can refuse a field that they do not know.
    providerOptions: { server: /\.openai\.com(\/|$)/.test(provider.baseUrl) ? { store: false } : {} },
  }),
};
