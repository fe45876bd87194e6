import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { createBirpc } from 'birpc';
import { readGgufFileInfo } from 'node-llama-cpp';
import { coded } from '#shared/base/errors';
import type { AppFunctions, Channel, EngineFunctions } from './protocol';
import { Runner } from './runner';

/** The engine's end of the channel. */
export function serveEngine(channel: Channel): void {
  const runner = new Runner();
  let current: AbortController | undefined;
  const functions: EngineFunctions = {
    inspect,
    generate(generation) {
      current = new AbortController();
      return runner.generate(generation, (piece) => void app.hear(piece), current.signal);
    },
    stop: () => current?.abort(coded('stopped')),
  };
  const app = createBirpc<AppFunctions, EngineFunctions>(functions, { ...channel, eventNames: ['hear'] });
}

export async function inspect(path: string): Promise<number> {
  const name = basename(path);
  const { size } = await stat(path);
  const { architectureMetadata: facts, tensorInfo = [] } = await readGgufFileInfo(path, {
    sourceType: 'filesystem',
    spliceSplitFiles: false,
    logWarnings: false,
  }).catch(() => {
    throw coded('notGguf', { name });
  });
  if (tensorInfo.some(({ fileOffset }) => fileOffset >= size)) throw coded('modelCutShort', { name });
  // Embedding models pool their output. Image projectors, adapters and a split model's later parts have no context.
  if (!facts?.context_length || facts.pooling_type) throw coded('modelCannotChat', { name });
  return Number(facts.context_length);
}
