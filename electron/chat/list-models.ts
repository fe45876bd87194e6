import { z } from 'zod';
import type { ModelInfo } from '#shared/settings';
import type { Connection } from './connection';
import { explainError } from './explain-error';

const TIMEOUT_MS = 15_000;
const modelList = z.object({
  data: z.array(z.object({ id: z.string(), context_length: z.number().nullish() })),
});

export async function listModels(connection: Connection): Promise<ModelInfo[]> {
  const { provider, key, fetch } = connection;
  const response = await fetch(`${provider.baseUrl.replace(/\/+$/, '')}/models`, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    throw new Error(explainError(error, connection));
  });
  if (!response.ok) {
    const error = Object.assign(new Error(`HTTP ${response.status}`), { statusCode: response.status });
    throw new Error(explainError(error, connection));
  }
  const list = modelList.safeParse(await response.json().catch(() => undefined));
  if (!list.success)
    throw new Error(
      `${provider.name} answered, but not with a list of models. Should the address end in /v1?`,
    );
  return list.data.data.map(({ id, context_length }) => ({ id, contextWindow: context_length ?? undefined }));
}
