import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import { z } from 'zod';
import type { Adapter } from './adapter';
import { fetchJson } from './http';
import { listOpenAiModels } from './openai-list';

export const openrouter: Adapter = {
  catalogue: 'openrouter',
  preferred: [/^anthropic\/claude-sonnet-[\d.]+$/],
  async list(connection) {
    // Its list is public, so that alone would pass a wrong key.
    const [models] = await Promise.all([
      listOpenAiModels(connection),
      fetchJson(connection, 'key', z.unknown()),
    ]);
    return models;
  },
  prepare: ({ provider, key, fetch, info }, { effort, isConversation }) => ({
    model: createOpenRouter({ baseURL: provider.baseUrl, apiKey: key, fetch }).chat(info.id, {
      usage: { include: true },
      ...(effort && { reasoning: { effort } }),
      ...(isConversation && info.id.includes('anthropic/') && { cache_control: { type: 'ephemeral' } }),
    }),
  }),
};
