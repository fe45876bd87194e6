import { createOllama } from 'ai-sdk-ollama';
import { z } from 'zod';
import type { ModelInfo } from '#shared/models/model';
import type { Connection } from '../protocol/connection';
import type { Adapter } from './adapter';
import { USUAL_WINDOW } from './adapter';
import { bearer, fetchJson } from './http';
import { fetchChat } from './ollama-slot';

const tags = z.object({ models: z.array(z.object({ name: z.string() })) });
const details = z.object({
  capabilities: z.array(z.string()).optional(),
  parameters: z.string().default(''),
  model_info: z.record(z.string(), z.unknown()).default({}),
});

export const ollama: Adapter = {
  leastEffort: 'none',
  async list(connection) {
    const { models } = await fetchJson(connection, 'api/tags', tags);
    const described = models.map(({ name }) => describe(connection, name).catch(() => [{ id: name }]));
    return (await Promise.all(described)).flat();
  },
  prepare(connection, { signal }) {
    const { provider, key, info } = connection;
    // Unless told not to, Ollama drops the start of a long chat and reports success.
    const uncut: typeof fetch = async (url, init) => {
      const body = { ...JSON.parse(String(init?.body)), truncate: false, shift: false };
      return fetchChat(connection, url, { ...init, signal }, body);
    };
    const server = createOllama({ baseURL: provider.baseUrl, apiKey: key, fetch: uncut });
    return { model: server(info.id, { think: info.reasons, options: { num_ctx: info.contextWindow } }) };
  },
};

/** Nothing, for a model that cannot chat. */
async function describe(connection: Connection, id: string): Promise<ModelInfo[]> {
  const request = { method: 'POST', headers: bearer(connection), body: JSON.stringify({ model: id }) };
  const { capabilities, parameters, model_info } = await fetchJson(connection, 'api/show', details, request);
  if (capabilities?.includes('completion') === false) return [];
  const chosen = Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]);
  const trained = Number(model_info[`${model_info['general.architecture']}.context_length`]);
  return [
    {
      id,
      contextWindow: chosen || Math.min(trained || USUAL_WINDOW, USUAL_WINDOW),
      reasons: capabilities?.includes('thinking'),
      seesImages: capabilities?.includes('vision'),
      usesTools: capabilities?.includes('tools'),
    },
  ];
}
