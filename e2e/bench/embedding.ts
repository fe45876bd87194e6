// The benchmarks' work inside the product: node e2e/bench/run.js embedding MODELS (fill HOME [LEAVE] | time CHATS)
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { getLlama, LlamaLogLevel } from 'node-llama-cpp';
import { MOST_THREADS, meaningOf } from '../../electron/features/meaning/meaning';
import { openLibraryAt } from '../../electron/hosts/library';
import { Embedder } from '../../electron/models/meaning/embedder';
import { modelFolder, weightsIn } from '../../electron/models/meaning/model-files';
import { embedPassage, vectorsOf, waitingPassages } from '../../electron/store/meaning/vectors';
import { findHome } from '../../electron/system/home';
import { type CorpusChat, seededRandom } from './corpus';
import { withLibraryOf } from './scratch';

const REAL_VECTORS = 64;
/** In tokens, which is more than the longest message has. */
const PLAIN_WINDOW = 1024;

const [models, task, path, leave = '0'] = process.argv.slice(2);
const folder = modelFolder({ ...findHome(path), models });

/**
 * Gives every passage vectors, but for the last few. Most are a real one with noise: purely random ones would be
 * near no query, and a search would skip the work of reading what it found.
 */
async function fill(): Promise<void> {
  const library = await openLibraryAt(findHome(path));
  const embedder = new Embedder(folder);
  const random = seededRandom(6);
  const real: Promise<Float32Array>[] = [];
  async function embed(text: string): Promise<Float32Array> {
    if (real.length < REAL_VECTORS) real.push(Promise.resolve(real.at(-1)).then(() => embedder.embed(text)));
    const vector = await real[Math.floor(random() * real.length)];
    return vector.map((value) => value * (3 * random() - 0.5));
  }
  for (const passage of waitingPassages(library, Number.MAX_SAFE_INTEGER))
    await embedPassage(library, passage, embed);
  const vectors = vectorsOf(library);
  vectors.run(
    'DELETE FROM passages WHERE key IN (SELECT key FROM passages ORDER BY key DESC LIMIT ?)',
    Number(leave),
  );
  vectors.run('DELETE FROM vectors WHERE passage NOT IN (SELECT key FROM passages)');
  library.close();
}

/** Milliseconds for our way and the plain one, each with its model loaded. */
async function time(): Promise<number[]> {
  const chats: CorpusChat[] = JSON.parse(readFileSync(path, 'utf8'));
  const ours = await withLibraryOf(chats, async (library) => {
    const embedder = new Embedder(folder);
    const threads = Math.min(MOST_THREADS, availableParallelism());
    await Promise.all(Array.from({ length: threads }, () => embedder.embed('Ready')));
    const start = performance.now();
    await meaningOf(library, embedder).embedLibrary({ threads, signal: new AbortController().signal });
    return performance.now() - start;
  });

  // Its default is at least four, which on fewer cores would only wait for each other.
  const maxThreads = availableParallelism();
  const llama = await getLlama({ build: 'never', logLevel: LlamaLogLevel.error, maxThreads });
  const model = await llama.loadModel({ modelPath: weightsIn(folder) });
  const context = await model.createEmbeddingContext({ contextSize: PLAIN_WINDOW, batchSize: PLAIN_WINDOW });
  await context.getEmbeddingFor('Ready');
  const start = performance.now();
  for (const { content } of chats.flatMap(({ history }) => history))
    await context.getEmbeddingFor(model.tokenize(content).slice(0, PLAIN_WINDOW - 4));
  return [ours, performance.now() - start];
}

if (task === 'fill') await fill();
else console.log(JSON.stringify(await time()));
