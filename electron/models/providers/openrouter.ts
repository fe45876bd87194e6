import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import { z } from 'zod';
import type { Adapter } from './adapter';
import { fetchJson } from './http';
import { listOpenAiModels } from './openai-list';

export const openrouter: Adapter = {
  catalogue: 'openrouter',
  preferred: [/^anthropic\/claude-sonnet-[\d.]+$/],
  // Models that always reason refuse "none".
  leastEffort: 'low',
  async list(connection) {
    // Its list is public, so that alone would pass a wrong key.
    const [models] = await Promise.all([
      listOpenAiModels(connection),
      fetchJson(connection, 'key', z.unknown()),
    ]);
    return models;
  },
  prepare: ({ provider, key, fetch, info }, { effort, isConversation, searchesWeb }) => ({
    model: createOpenRouter({ baseURL: provider.baseUrl, apiKey: key, fetch: abortingLate(fetch) }).chat(
      info.id,
      {
        usage: { include: true },
        ...(searchesWeb && { plugins: [{ id: 'web' }] }),
        ...(effort && { reasoning: { effort } }),
        ...(isConversation && info.id.includes('anthropic/') && { cache_control: { type: 'ephemeral' } }),
      },
    ),
  }),
};

/** On Stop its SDK cancels the response, and leaves a rejection unhandled if the request was aborted first. */
function abortingLate(send: typeof fetch): typeof fetch {
  return (url, init) => {
    const late = new AbortController();
    init?.signal?.throwIfAborted();
    init?.signal?.addEventListener('abort', () => setImmediate(() => late.abort()), { once: true });
    return send(url, { ...init, signal: late.signal });
  };
}
