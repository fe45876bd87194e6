import { intersection, orderBy } from 'es-toolkit';
import { catalogueOf } from '../store/index/catalogue';
import type { ChatIndex } from '../store/index/chat-index';
import { readPassage } from '../store/index/passages';
import { holdersOf } from './lookup';
import { matcherFor } from './matches';
import { parseQuery } from './query';

const MOST_PROMPTS = 50;
/** Common words can be in a passage's prompts without being in any one of them. */
const MOST_READ = 200;
/** Anything longer is a pasted document. */
const LONGEST = 20_000;

/** What the user has asked in any chat that holds every word: the latest first, and each text once. */
export function pastPrompts(index: ChatIndex, query: string): string[] {
  return index.snapshot(() => {
    const catalogue = catalogueOf(index);
    const { terms } = parseQuery(query, { languages: catalogue.languages });
    const [first = [], ...others] = terms.map((term) => {
      const { whole, begun } = holdersOf({ index, catalogue, role: 'user' }, term);
      return [...new Set(whole.concat(begun))];
    });
    const recencyOf = (key: number): number => catalogue.recency[catalogue.slotOf[key] ?? 0] ?? 0;
    const passages = others.reduce((all, keys) => intersection(all, keys), first).map((key) => ({ key }));
    const latest = orderBy(passages, [({ key }) => recencyOf(key), 'key'], ['desc', 'desc']);

    const matchers = terms.map(matcherFor);
    const found = new Set<string>();
    for (const { key } of latest.slice(0, MOST_READ)) {
      for (const { role, content } of readPassage(index, key).messages.toReversed()) {
        const isPrompt = role === 'user' && content.length <= LONGEST;
        if (isPrompt && matchers.every((find) => find(content, 1).length > 0)) found.add(content);
        if (found.size === MOST_PROMPTS) return [...found];
      }
    }
    return [...found];
  });
}
