import { meanBy, once, range } from 'es-toolkit';
import type { LlamaEmbeddingContext, LlamaModel, Token } from 'node-llama-cpp';
import { readJson, writeDurably } from '../../system/files';
import { startLlama } from '../embedded/runner';
import { centreIn, weightsIn } from './model-files';

/** In tokens. A gist is far shorter, except in scripts that take a token for each character. */
const WINDOW = 384;
const CENTRE_SAMPLES = 64;

/** Runs the embedding model. Each text gets one thread: several at once are faster than threads that wait for each other. */
export class Embedder {
  private readonly idle: LlamaEmbeddingContext[] = [];
  private readonly centre = once(() => readJson<number[]>(centreIn(this.folder)));
  private readonly model = once(async (): Promise<LlamaModel> => {
    const llama = await startLlama();
    llama.maxThreads = 0;
    return llama.loadModel({ modelPath: weightsIn(this.folder) });
  });

  constructor(private readonly folder: string) {}

  /**
   * Makes a download ready. All the model's vectors lean one way, which is where text that means nothing lies.
   * Measuring from there lets their signs tell them apart, and leaves nonsense close to nothing.
   */
  async prepare(): Promise<void> {
    await writeDurably(weightsIn(this.folder), (await import('./repack')).repacked(this.folder));
    const samples: (readonly number[])[] = [];
    // Tokens from all over the vocabulary.
    for (const at of range(CENTRE_SAMPLES))
      samples.push(await this.unitVector([(1000 + at * 2777) as Token]));
    const centre = samples[0]?.map((_, at) => meanBy(samples, (each) => each[at] ?? 0));
    await writeDurably(centreIn(this.folder), JSON.stringify(centre));
  }

  async embed(text: string): Promise<Float32Array> {
    const vector = await this.unitVector((await this.model()).tokenize(text).slice(0, WINDOW - 4));
    const centre = this.centre();
    return Float32Array.from(vector, (value, at) => value - (centre[at] ?? 0));
  }

  private async unitVector(tokens: Token[]): Promise<number[]> {
    const model = await this.model();
    const context =
      this.idle.pop() ??
      (await model.createEmbeddingContext({ contextSize: WINDOW, batchSize: WINDOW, threads: 1 }));
    const { vector } = await context.getEmbeddingFor(tokens).finally(() => this.idle.push(context));
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  }
}
