// Finds the passages nearest to a vector. Their signs are scanned in memory, and the best are then read whole.

import { memoize, sum, sumBy } from 'es-toolkit';
import type { Cache } from '../index/cache';
import type { ChatIndex } from '../index/chat-index';
import { passageKeysOf } from '../index/passages';
import type { Indexed } from './vectors';
import { DIMENSIONS, gistsIn, PRINT, SIGN_WORDS, signsOf, vectorsAt, vectorsOf } from './vectors';

/** How like one vector the library's passages are. */
export interface Likeness {
  /** The keys of those that seem nearest, among those wanted. */
  closest(count: number, isWanted: (passage: number) => boolean): number[];
  /** One for each of a passage's gists. There are none until it has been embedded. */
  cosines(passage: number): number[];
  gistsIn: typeof gistsIn;
  /** Whether every passage has been embedded. */
  isComplete: boolean;
  /** A cosine below which a text has nothing to do with the vector. */
  unrelated: number;
}

/** A row of the vectors' file: the signs of all a passage's gists. */
interface Row {
  key: number;
  signs: Int32Array;
}

interface Loaded {
  byPrint: Map<number, Row>;
  lastKey: number;
  index: ChatIndex;
  version: string;
  /** By passage key. */
  rows: (Row | undefined)[];
  isComplete: boolean;
}

const loaded = new WeakMap<Cache, Loaded>();

/** Rows never change, so only the new ones are read. */
function load(library: Indexed, cache: Cache): Loaded {
  const version = `${cache.version()} ${library.index.version()} `;
  const known = loaded.get(cache);
  if (known?.index === library.index && known.version === version) return known;
  let lastKey = known?.lastKey ?? 0;
  const fresh = cache.all<{ key: number; print: number; signs: Uint8Array }>(
    'SELECT key, print, signs FROM passages WHERE key > ? ORDER BY key',
    lastKey,
  );
  const byPrint = known?.byPrint ?? new Map<number, Row>();
  for (const { key, print, signs } of fresh) {
    byPrint.set(print, { key, signs: new Int32Array(signs.buffer, signs.byteOffset, signs.length / 4) });
    lastKey = key;
  }
  if (byPrint.size > (cache.get<{ n: number }>('SELECT count(*) AS n FROM vectors')?.n ?? 0)) {
    const kept = new Set(cache.columns(['print'], 'passages')[0]);
    for (const print of byPrint.keys()) if (!kept.has(print)) byPrint.delete(print);
  }
  const [keys = [], prints = []] = library.index.columns(
    ['key', PRINT],
    '(SELECT * FROM passages ORDER BY key)',
  );
  const rows = new Array<Row | undefined>((keys.at(-1) ?? 0) + 1).fill(undefined);
  for (const [at, key] of keys.entries()) rows[key] = byPrint.get(prints[at] ?? 0);
  const now = {
    byPrint,
    lastKey,
    index: library.index,
    version,
    rows,
    isComplete: keys.every((key) => rows[key]),
  };
  loaded.set(cache, now);
  return now;
}

/** The fewest signs in which any of a passage's vectors differs. */
function distance(signs: Int32Array, from: Int32Array): number {
  let least = DIMENSIONS;
  for (let start = 0; start < signs.length; start += SIGN_WORDS) {
    // Bits are counted within each byte, and the four counts are added up once.
    let bytes = 0;
    for (let at = 0; at < SIGN_WORDS; at++) {
      let bits = (signs[start + at] as number) ^ (from[at] as number);
      bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
      bits = ((bits & 0x33333333) + ((bits >>> 2) & 0x33333333)) | 0;
      bytes = (bytes + ((bits + (bits >>> 4)) & 0x0f0f0f0f)) | 0;
    }
    const halves = (bytes & 0x00ff00ff) + ((bytes >>> 8) & 0x00ff00ff);
    least = Math.min(least, (halves & 0xffff) + (halves >>> 16));
  }
  return least;
}

function cosine(unit: Float32Array, other: Int8Array): number {
  let [product, squares] = [0, 0];
  for (let at = 0; at < DIMENSIONS; at++) {
    const value = other[at] as number;
    product += value * (unit[at] as number);
    squares += value * value;
  }
  return product / Math.sqrt(squares || 1);
}

/** The nearer it is to `gibberish`, a unit vector, the more it takes to be related to it. */
export function likenessTo(library: Indexed, vector: Float32Array, gibberish: number[] = []): Likeness {
  const cache = vectorsOf(library);
  const { rows, byPrint, isComplete } = load(library, cache);
  const length = Math.hypot(...vector) || 1;
  const unit = vector.map((value) => value / length);
  const signs = signsOf(vector);
  const doubt = Math.max(0, sum(gibberish.map((value, at) => value * (unit[at] ?? 0))) - 0.1) / 2;
  return {
    gistsIn,
    isComplete,
    // The more there is, the nearer the nearest comes by chance.
    unrelated: Math.min(0.4, 0.26 + 0.019 * Math.log(byPrint.size || 1)) + doubt,
    closest(count, isWanted) {
      const byDistance = Array.from({ length: DIMENSIONS }, (): number[] => []);
      for (let key = rows.length - 1; key > 0; key--) {
        const row = rows[key];
        const others = row && isWanted(key) ? byDistance[distance(row.signs, signs)] : undefined;
        if (others && others.length < count) others.push(key);
      }
      return byDistance.flat().slice(0, count);
    },
    cosines: memoize((passage: number) =>
      vectorsAt(cache, rows[passage]?.key ?? 0).map((each) => cosine(unit, each)),
    ),
  };
}

/** How much of a long chat stands for it. */
const OPENING_PASSAGES = 3;

/** What a chat is about, if it has been embedded. */
export function vectorOfChat(library: Indexed, id: string): Float32Array | undefined {
  const cache = vectorsOf(library);
  const { rows } = load(library, cache);
  const vectors = passageKeysOf(library.index, id)
    .slice(0, OPENING_PASSAGES)
    .flatMap((key) => vectorsAt(cache, rows[key]?.key ?? 0));
  if (vectors.length === 0) return undefined;
  return Float32Array.from({ length: DIMENSIONS }, (_, at) => sumBy(vectors, (each) => each[at] ?? 0));
}
