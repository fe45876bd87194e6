import { z } from 'zod';
import { FREE, type ModelInfo, type Rates } from '#shared/models/model';
import type { Connection } from '../protocol/connection';
import { allPages, fetchJson } from './http';

const size = z.number().positive().optional().catch(undefined);
const perToken = z
  .string()
  .transform((dollars) => Number((Number(dollars) * 1e6).toPrecision(12)))
  .pipe(z.number().min(0));

// OpenAI lists only ids. The rest is what servers that copy its format have added.
const entry = z.object({
  id: z.string(),
  type: z.string().optional().catch(undefined),
  supported_parameters: z.array(z.string()).optional().catch(undefined),
  context_length: size,
  context_window: size,
  max_model_len: size,
  meta: z.object({ n_ctx: size }).optional().catch(undefined),
  pricing: z
    .object({
      prompt: perToken,
      completion: perToken,
      input_cache_read: perToken.optional(),
      input_cache_write: perToken.optional(),
    })
    .optional()
    .catch(undefined),
  architecture: z
    .object({ input_modalities: z.array(z.string()) })
    .optional()
    .catch(undefined),
});
const page = z.preprocess(
  (list) => (Array.isArray(list) ? { data: list } : list),
  z.object({ data: z.array(entry), has_more: z.boolean().nullish() }),
);

const CANNOT_CHAT = /embed|rerank|moderation|whisper|transcribe|dall-e|(^|-)tts(-|$)/;
const OTHER_TYPES = /^(embed|rerank|moderation|image|audio|video|transcribe)/;

export async function listOpenAiModels(connection: Connection): Promise<ModelInfo[]> {
  const entries = await allPages(async (after) => {
    const query = after ? `?${new URLSearchParams({ after })}` : '';
    const { data, has_more } = await fetchJson(connection, `models${query}`, page);
    return { items: data, next: has_more ? data.at(-1)?.id : undefined };
  });
  return entries
    .filter(({ id, type = '' }) => !CANNOT_CHAT.test(id) && !OTHER_TYPES.test(type))
    .map((model) => ({
      id: model.id,
      contextWindow: model.meta?.n_ctx ?? model.max_model_len ?? model.context_length ?? model.context_window,
      prices: pricesOf(model),
      reasons: model.supported_parameters?.some((name) => name.includes('reasoning')),
      seesImages: model.architecture?.input_modalities.includes('image'),
    }));
}

function pricesOf({ pricing, meta }: z.infer<typeof entry>): Rates[] | undefined {
  // Only llama.cpp's server says `n_ctx`, and people run that themselves.
  if (!pricing) return meta?.n_ctx ? FREE : undefined;
  const { prompt, completion, input_cache_read, input_cache_write } = pricing;
  return [{ input: prompt, output: completion, cacheRead: input_cache_read, cacheWrite: input_cache_write }];
}
