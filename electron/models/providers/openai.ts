import { createOpenAI, openai as sdk } from '@ai-sdk/openai';
import type { Adapter } from './adapter';
import { listOpenAiModels } from './openai-list';

const OTHER_MEDIA = /audio|realtime|image|sora|-live|instruct|davinci|babbage/;
const BEFORE_REASONING = /^(ft:)?(chat)?gpt-[34]/;

export const openai: Adapter = {
  catalogue: 'openai',
  preferred: [/^gpt-[\d.]+(-sol)?$/, /^gpt-4o$/],
  leastEffort: 'low',
  list: async (connection) =>
    (await listOpenAiModels(connection))
      .filter(({ id }) => !OTHER_MEDIA.test(id))
      .map((model) => ({ ...model, reasons: !BEFORE_REASONING.test(model.id) })),
  prepare: ({ provider, key, fetch, info }, { searchesWeb, hidesReasoning }) => ({
    model: createOpenAI({ baseURL: provider.baseUrl, apiKey: key, fetch })(info.id),
    providerOptions: { openai: { store: false, ...(hidesReasoning && { reasoningSummary: null }) } },
    ...(searchesWeb && { tools: { web_search: sdk.tools.webSearch() } }),
  }),
};
