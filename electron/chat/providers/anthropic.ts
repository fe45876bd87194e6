import { createAnthropic } from '@ai-sdk/anthropic';
import { z } from 'zod';
import type { Adapter } from './adapter';
import { allPages, fetchJson } from './http';

const page = z.object({
  data: z.array(z.object({ id: z.string(), max_input_tokens: z.number().nullish() })),
  has_more: z.boolean().nullish(),
});

export const anthropic: Adapter = {
  catalogue: 'anthropic',
  preferred: [/^claude-sonnet-/],
  list: (connection) =>
    allPages(async (after_id) => {
      const query = new URLSearchParams({ limit: '1000', ...(after_id && { after_id }) });
      const headers = { 'x-api-key': connection.key, 'anthropic-version': '2023-06-01' };
      const { data, has_more } = await fetchJson(connection, `models?${query}`, page, { headers });
      return {
        items: data.map(({ id, max_input_tokens }) => ({ id, contextWindow: max_input_tokens || undefined })),
        next: has_more ? data.at(-1)?.id : undefined,
      };
    }),
  prepare: ({ provider, key, fetch, info }, { isConversation }) => ({
    model: createAnthropic({ baseURL: provider.baseUrl, apiKey: key, fetch })(info.id),
    providerOptions: { anthropic: isConversation ? { cacheControl: { type: 'ephemeral' } } : {} },
  }),
};
