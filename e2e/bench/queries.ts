// Queries drawn from the corpus. None is asked twice, so that no cache flatters a figure.
import { chunk, countBy } from 'es-toolkit';
import { type CorpusChat, seededRandom } from './corpus';

const QUERIES_OF_A_KIND = 30;
/** So many of each kind only warm a server up. */
export const WARM_UP = 9;

/** Of a query, these are the words that it is about: a question's frame has only shorter ones. */
export const wordsOf = (text: string): string[] => text.toLowerCase().match(/\b[a-z]{5,14}\b/g) ?? [];

export function queriesFor(chats: CorpusChat[]): Record<string, string[]> {
  const holders = countBy(
    chats.flatMap(({ history }) => [...new Set(history.flatMap(({ content }) => wordsOf(content)))]),
    (word) => word,
  );
  const words = Object.keys(holders).sort((a, b) => holders[b] - holders[a]);
  const random = seededRandom(2);
  const someOf = <Item>(items: Item[]): Item[] =>
    Array.from({ length: QUERIES_OF_A_KIND }, () => items.splice(random() * items.length, 1)[0]);
  // Words that occur together in a reply, and are each in at least one chat in twenty.
  const together = (count: number): string[][] =>
    someOf(
      chats.flatMap(({ history }) => {
        const usual = wordsOf(history[1].content).filter((word) => holders[word] >= chats.length / 20);
        return chunk([...new Set(usual)], count).filter(({ length }) => length === count);
      }),
    );
  return {
    'rare word': someOf(words.filter((word) => holders[word] >= 2 && holders[word] <= 10)),
    'common word': words.slice(0, QUERIES_OF_A_KIND),
    'two words': together(2).map((pair) => pair.join(' ')),
    question: together(3).map(([a, b, c]) => `how does the ${a} work with ${b} and ${c}?`),
  };
}
