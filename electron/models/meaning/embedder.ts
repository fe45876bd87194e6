import { hash } from 'node:crypto';
import { mean, once, range, unzip } from 'es-toolkit';
import type { LlamaEmbeddingContext, LlamaModel, Token } from 'node-llama-cpp';
import { readJson, writeDurably } from '../../system/files';
import { startLlama } from '../embedded/runner';
import type { Landmarks } from './model-files';
import { landmarksIn, weightsIn } from './model-files';

/** In tokens. A gist is far shorter, except in scripts that take a token for each character. */
const WINDOW = 384;
const SAMPLES = 64;

function unit(vector: readonly number[]): number[] {
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

/** One to three, and the same each time. */
function randomWords(seed: number): string {
  const letters = (word: number): number[] => [
    ...hash('sha256', `${seed} ${word}`, 'buffer').subarray(0, 4 + ((seed + word) % 6)),
  ];
  return range(1 + (seed % 3))
    .map((word) => String.fromCharCode(...letters(word).map((byte) => 97 + (byte % 26))))
    .join(' ');
}

/** Runs the embedding model. Each text gets one thread: several at once are faster than threads that wait for each other. */
export class Embedder {
  private readonly idle: LlamaEmbeddingContext[] = [];
  private readonly centre = once(() => readJson<Landmarks>(landmarksIn(this.folder)).centre);
  private readonly model = once(async (): Promise<LlamaModel> => {
    const llama = await startLlama();
    llama.maxThreads = 0;
    return llama.loadModel({ modelPath: weightsIn(this.folder) });
  });

  constructor(private readonly folder: string) {}

  /** Makes a download ready. */
  async prepare(): Promise<void> {
    await writeDurably(weightsIn(this.folder), (await import('./repack')).repacked(this.folder));
    const model = await this.model();
    // Tokens from all over the vocabulary.
    const centre = await this.meanOf((at) => [(1000 + at * 2777) as Token]);
    const random = await this.meanOf((at) => model.tokenize(randomWords(at)));
    const gibberish = unit(random.map((value, at) => value - (centre[at] ?? 0)));
    await writeDurably(landmarksIn(this.folder), JSON.stringify({ centre, gibberish }));
  }

  async embed(text: string): Promise<Float32Array> {
    const vector = await this.unitVector((await this.model()).tokenize(text).slice(0, WINDOW - 4));
    const centre = this.centre();
    return Float32Array.from(vector, (value, at) => value - (centre[at] ?? 0));
  }

  private async meanOf(sample: (at: number) => Token[]): Promise<number[]> {
    const vectors: number[][] = [];
    for (const at of range(SAMPLES)) vectors.push(await this.unitVector(sample(at)));
    return unzip(vectors).map(mean);
  }

  private async unitVector(tokens: Token[]): Promise<number[]> {
    const model = await this.model();
    const context =
      this.idle.pop() ??
      (await model.createEmbeddingContext({ contextSize: WINDOW, batchSize: WINDOW, threads: 1 }));
    const { vector } = await context.getEmbeddingFor(tokens).finally(() => this.idle.push(context));
    return unit(vector);
  }
}
