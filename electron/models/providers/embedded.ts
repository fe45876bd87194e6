import { existsSync } from 'node:fs';
import { languageModel } from '../embedded/language-model';
import type { Adapter } from './adapter';
import { USUAL_WINDOW } from './adapter';

export const embedded: Adapter = {
  leastEffort: 'none',
  list: async ({ local }) =>
    (local?.list() ?? []).map(({ id, trainedWindow }) => ({
      id,
      contextWindow: Math.min(trainedWindow, USUAL_WINDOW),
      seesImages: false,
    })),
  prepare({ local, info: { id, contextWindow = USUAL_WINDOW } }) {
    const { path } = local?.list().find((model) => model.id === id) ?? {};
    if (!local || !path)
      throw new Error(`${id} is not on this computer. Add it in Settings, or choose another model.`);
    if (!existsSync(path))
      throw new Error(`${id} is no longer at ${path}. Add it again in Settings, or choose another model.`);
    return { model: languageModel(local.engine, id, { path, contextSize: contextWindow }) };
  },
};
