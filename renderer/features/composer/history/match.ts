import Fuse from 'fuse.js';

const SHOWN = 50;
/** Fuzzy matching is slow, so it reads only the start of each of the latest prompts. */
const FUZZY = { prompts: 1000, characters: 200, query: 32 };

/** Prompts that hold every word, newest first, as in a shell. If none does, those that nearly do. */
export function matchingPrompts(texts: string[], query: string): string[] {
  const words = query.toLowerCase().split(/\s+/);
  const exact = texts.filter((text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  });
  if (exact.length > 0 || query.length > FUZZY.query) return exact.slice(0, SHOWN);
  const starts = texts.slice(0, FUZZY.prompts).map((text) => text.slice(0, FUZZY.characters));
  return new Fuse(starts, { threshold: 0.3, ignoreLocation: true, ignoreDiacritics: true })
    .search(query, { limit: SHOWN })
    .flatMap(({ refIndex }) => texts[refIndex] ?? []);
}
