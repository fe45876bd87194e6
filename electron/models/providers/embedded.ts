import { existsSync } from 'node:fs';
import { coded } from '#shared/base/errors';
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
    if (!local || !path) throw coded('modelNotHere', { id });
    if (!existsSync(path)) throw coded('modelMoved', { id, path });
    return { model: languageModel(local.engine, id, { path, contextSize: contextWindow }) };
  },
};
