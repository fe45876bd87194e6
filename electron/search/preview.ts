import type { ShownMessage } from '#shared/chat-view';
import type { Preview, PreviewMessage, PreviewRequest } from '#shared/search';
import { catalogueOf } from '../store/index/catalogue';
import type { ChatIndex } from '../store/index/chat-index';
import { passageKeysOf, readPassage, searchableText } from '../store/index/passages';
import { problemWith } from '../store/index/scope';
import { holdersOf } from './lookup';
import { marksOf, matcherFor } from './matches';
import { parseQuery } from './query';
import { bestOffset, excerptOf } from './snippet';

const MARKS = 200;

/** One of a chat's matching messages between its neighbours. Only passages that hold a term are read. */
export function preview(index: ChatIndex, request: PreviewRequest): Preview {
  const { languages } = catalogueOf(index);
  const { terms, phrase, operators } = parseQuery(request.query, { languages, isLoose: request.isPartial });
  const role = problemWith(operators) ? undefined : operators.role?.toLowerCase();
  const matchers = [...terms, ...(phrase ? [phrase] : [])].map(matcherFor);

  return index.snapshot(() => {
    const all = passageKeysOf(index, request.id);
    const holding = (): number[] => {
      const keys = new Set(
        terms.flatMap((term) => {
          const { whole, begun } = holdersOf({ index, catalogue: catalogueOf(index), role }, term);
          return whole.concat(begun);
        }),
      );
      return all.filter((key, at) => at === 0 || keys.has(key));
    };
    const read = (keys: number[]): ShownMessage[] => keys.flatMap((key) => readPassage(index, key).messages);
    const isHit = ({ id }: ShownMessage): boolean => id === request.message;
    const likely = all.length > 10 ? read(holding()) : [];
    // A message that was found by its meaning, or by what an agent then did, may hold none of the words.
    const isPlaced = request.isByMeaning || operators.file || operators.ran;
    const messages = (isPlaced ? likely.some(isHit) : all.length > 10) ? likely : read(all);
    const matching = messages.filter(
      (each) =>
        (isPlaced && isHit(each)) ||
        ((role ?? each.role) === each.role &&
          matchers.some((find) => find(searchableText(each), 1).length > 0)),
    );
    const first = Math.max(0, matching.findIndex(isHit));
    const position =
      matching.length > 0
        ? (((first + request.step) % matching.length) + matching.length) % matching.length
        : 0;
    const current = matching[position] ?? messages[0];
    if (!current) return { messages: [], position, matches: 0 };

    const around = [
      messages.find(({ id }) => id === current.parent),
      current,
      messages.find(({ parent }) => parent === current.id),
    ];
    const shown = around.flatMap((message): PreviewMessage[] => {
      if (!message) return [];
      const text = searchableText(message);
      const marks = marksOf(
        text,
        (role ?? message.role) === message.role ? matchers.flatMap((find) => find(text, MARKS)) : [],
      );
      const isCurrent = message === current;
      const excerpt = isCurrent
        ? excerptOf(text, marks, bestOffset(text, marks), 300, 1200)
        : excerptOf(text, marks, 0, 0, 240);
      return excerpt.text || isCurrent ? [{ id: message.id, role: message.role, isCurrent, ...excerpt }] : [];
    });
    return { messages: shown, position, matches: matching.length };
  });
}
