// Seeded chats cut from real prose and code, for benchmarks.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { partition } from 'es-toolkit';

export const MESSAGES_PER_CHAT = 20;
/** Prompts are short and replies long; together they average 640 bytes. */
const AVERAGE_BYTES = { user: 200, assistant: 1080 };
const TWO_YEARS_MS = 2 * 365 * 86_400_000;
const END = Date.parse('2027-01-01T00:00Z');

export interface CorpusChat {
  title: string;
  date: string;
  history: { role: 'user' | 'assistant'; content: string }[];
}

/** Text to cut prompts from, and text to cut replies from. */
export type Source = Record<keyof typeof AVERAGE_BYTES, string>;

/** Numbers from 0 up to 1, the same for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** The turns of BEAM's conversations, in which prompts and answers alternate. */
export function turnsIn(path: string): Source[] {
  const libraries: { chats: { texts: string[] }[] }[] = JSON.parse(readFileSync(path, 'utf8'));
  return libraries
    .flatMap(({ chats }) => chats)
    .map(({ texts }) => {
      const [user, assistant] = partition(texts, (_, at) => at % 2 === 0).map((each) => each.join('\n\n'));
      return { user, assistant };
    })
    .filter(({ user, assistant }) => user && assistant);
}

/** The different Markdown files under a folder, in a fixed order. Change logs are lists of hashes, not prose. */
export function markdownIn(folder: string): Source[] {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(
      (entry) =>
        entry.isFile() && /\.mdx?$/i.test(entry.name) && !/^(change|history|licen)/i.test(entry.name),
    )
    .map((entry) => join(entry.parentPath, entry.name));
  const texts = [...new Set(paths.sort().map((path) => readFileSync(path, 'utf8')))];
  const usable = texts.filter((text) => text.length > 4 * AVERAGE_BYTES.assistant);
  if (usable.length === 0) throw new Error(`There is no Markdown file of more than 4 kB in ${folder}.`);
  return usable.map((text) => ({ user: text, assistant: text }));
}

/** Chats in YAICLI's format, oldest first. Each draws on three sources, so that it has a subject. */
export function* corpusOf(messages: number, all: Source[], seed = 1): Generator<CorpusChat> {
  const random = seededRandom(seed);
  const pick = (from: Source[]): Source => from[Math.floor(random() * from.length)];
  const cut = (text: string, average: number): string => {
    const length = Math.round(average * (0.25 + 1.5 * random()));
    const start = Math.floor(random() * Math.max(0, text.length - length));
    return text
      .slice(start, start + length)
      .replace(/^\S{0,20}\s+|\s+\S{0,20}$/g, '')
      .toWellFormed();
  };
  const chats = Math.ceil(messages / MESSAGES_PER_CHAT);
  for (let number = 0; number < chats; number++) {
    const sources = [pick(all), pick(all), pick(all)];
    const words = cut(pick(sources).assistant, 200).match(/\p{L}{3,}/gu) ?? [];
    yield {
      title: `${words.slice(0, 5).join(' ')} ${number}`.trim(),
      date: new Date(END - TWO_YEARS_MS * (1 - number / chats)).toISOString(),
      history: Array.from({ length: MESSAGES_PER_CHAT }, (_, position) => {
        const role = position % 2 ? 'assistant' : 'user';
        return { role, content: cut(pick(sources)[role], AVERAGE_BYTES[role]) };
      }),
    };
  }
}
