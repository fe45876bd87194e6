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
  // The SDK turns this into the lowest setting of a model that always thinks.
  leastEffort: 'none',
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
  // These models tie earlier thinking to the request, and refuse it while thinking is turned off.
  takesState: ({ id }, effort) => !bindsThinking(id) || effort !== 'none',
  prepare({ provider, key, fetch, info }, { effort, isConversation, searchesWeb }) {
    const sdk = createAnthropic({ baseURL: provider.baseUrl, apiKey: key, fetch });
    // Naming `thinking` replaces what the SDK would make of the effort.
    const thinking = {
      type: 'adaptive',
      display: 'summarized',
      blockBinding: { prefixMismatchBehavior: 'drop_block' },
    };
    const conversation = {
      cacheControl: { type: 'ephemeral' },
      ...(bindsThinking(info.id) && effort !== 'none' && { thinking }),
    };
    return {
      model: sdk(info.id),
      providerOptions: { anthropic: isConversation ? conversation : {} },
      ...(searchesWeb && { tools: { web_search: sdk.tools.webSearch_20250305({ maxUses: 5 }) } }),
    };
  },
};

/**
 * From 5.1 on, a thinking block is tied to all that came before it. Unless told to drop such blocks, these
 * models refuse a request after the focus, the memory or the tools have changed.
 */
function bindsThinking(model: string): boolean {
  const [, major, minor = 0] = /^claude-[a-z]+-(\d+)(?:[-.](\d)\b)?/.exec(model) ?? [];
  return Number(`${major}.${minor}`) >= 5.1;
}
