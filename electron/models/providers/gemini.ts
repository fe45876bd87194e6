import { createGoogle, google } from '@ai-sdk/google';
import type { Tool } from 'ai';
import { z } from 'zod';
import type { Adapter } from './adapter';
import { allPages, fetchJson } from './http';

const page = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      inputTokenLimit: z.number().optional(),
      supportedGenerationMethods: z.array(z.string()).default([]),
      thinking: z.boolean().default(false),
    }),
  ),
  nextPageToken: z.string().optional(),
});

/** These also list `generateContent`, but make speech, pictures or music, or need an interface of their own. */
const CANNOT_CHAT =
  /\b(tts|audio|live|transcribe|image|imagen|banana|lyria|veo|computer-use|deep-research)\b/;

export const gemini: Adapter = {
  catalogue: 'google',
  preferred: [/^gemini-[\d.]+-flash$/],
  leastEffort: 'low',
  unreadImages: ['image/gif'],
  list: (connection) =>
    allPages(async (pageToken) => {
      const query = new URLSearchParams({ pageSize: '1000', ...(pageToken && { pageToken }) });
      const headers = { 'x-goog-api-key': connection.key };
      const { models, nextPageToken } = await fetchJson(connection, `models?${query}`, page, { headers });
      const items = models
        .filter(
          (model) =>
            model.supportedGenerationMethods.includes('generateContent') && !CANNOT_CHAT.test(model.name),
        )
        .map((model) => ({
          id: model.name.replace(/^models\//, ''),
          contextWindow: model.inputTokenLimit,
          reasons: model.thinking,
        }));
      return { items, next: nextPageToken };
    }),
  prepare: ({ provider, key, fetch, info }, { searchesWeb }) => ({
    model: createGoogle({ baseURL: provider.baseUrl, apiKey: key, fetch })(info.id),
    providerOptions: { google: info.reasons ? { thinkingConfig: { includeThoughts: true } } : {} },
    ...(searchesWeb && { tools: { google_search: google.tools.googleSearch({}) as Tool } }),
  }),
};
