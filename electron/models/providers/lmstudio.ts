import { z } from 'zod';
import type { Adapter } from './adapter';
import { compatible } from './compatible';
import { fetchJson } from './http';

const ownList = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      max_context_length: z.number().optional(),
      loaded_instances: z.array(z.object({ config: z.object({ context_length: z.number() }) })).default([]),
    }),
  ),
});

export const lmstudio: Adapter = {
  ...compatible,
  async list(connection) {
    // Only its own list has sizes, and older versions lack that list.
    const [models, own] = await Promise.all([
      compatible.list(connection),
      fetchJson(connection, '../api/v1/models', ownList).catch(() => undefined),
    ]);
    return models.map((model) => {
      const facts = own?.models.find(({ key }) => key === model.id);
      return {
        ...model,
        contextWindow: facts?.loaded_instances[0]?.config.context_length ?? facts?.max_context_length,
      };
    });
  },
};
