import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { readGgufFileInfo } from 'node-llama-cpp';

export async function inspect(path: string): Promise<number> {
  const name = basename(path);
  const { size } = await stat(path);
  const { architectureMetadata: facts, tensorInfo = [] } = await readGgufFileInfo(path, {
    sourceType: 'filesystem',
    spliceSplitFiles: false,
    logWarnings: false,
  }).catch(() => {
    throw new Error(`${name} is not a GGUF model, or is damaged.`);
  });
  if (tensorInfo.some(({ fileOffset }) => fileOffset >= size))
    throw new Error(`${name} is cut short. Download it again.`);
  // Embedding models pool their output. Image projectors, adapters and a split model's later parts have no context.
  if (!facts?.context_length || facts.pooling_type)
    throw new Error(`${name} is not a model that can chat. Choose an instruct model’s main file.`);
  return Number(facts.context_length);
}
