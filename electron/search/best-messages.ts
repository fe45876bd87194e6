// The messages that best answer a question, from any chats and several from one if need be.

import { memoize, range, union } from 'es-toolkit';
import type { ChatRow, ShownMessage } from '#shared/chat-view';
import type { Range, SearchFilter } from '#shared/search';
import type { ChatIndex } from '../store/index/chat-index';
import { rowAt } from '../store/index/list';
import type { Likeness } from '../store/meaning/likeness';
import { firstOf } from './candidates';
import { marksOf } from './matches';
import { bestCosine, closestPassages, dateNearness, scoredMessages } from './meaning';
import { fullWeightOf, readerFor } from './reread';
import { WEIGHTS } from './scoring';
import { match } from './search';

/** How many passages that match by words are read. */
const READ = 24;

export interface FoundMessage {
  chat: ChatRow;
  message: ShownMessage;
  text: string;
  marks: Range[];
}

/** The best first. Throws if the question cannot be searched for. */
export function bestMessages(
  index: ChatIndex,
  question: string,
  filter: SearchFilter,
  likeness?: Likeness,
): FoundMessage[] {
  return index.snapshot(() => {
    const matched = match(index, question, filter, { isLoose: !question.includes('"') });
    if (!('found' in matched)) {
      if (matched.problem) throw new Error(matched.problem);
      return [];
    }
    const { scope, query, found } = matched;
    const { slotOf, keyAt, recency } = scope.catalogue;
    const fullWeight = fullWeightOf(found.terms);
    const near = dateNearness(matched);
    const isWordless = query.terms.every(({ isOptional }) => isOptional);
    const slots = new Set(isWordless && query.periods.length === 0 ? [] : found.slots);
    const worth = memoize(
      (passage: number) => (found.inPassage[passage] ?? 0) + WEIGHTS.date * near(slotOf[passage] ?? 0),
    );
    const matching = range(slotOf.length).filter(
      (key) => slots.has(slotOf[key] ?? 0) && (isWordless || found.inPassage[key]),
    );
    const newerFirst = (a: number, b: number): number =>
      (recency[slotOf[b] ?? 0] ?? 0) - (recency[slotOf[a] ?? 0] ?? 0);
    const byWords = firstOf(matching, READ, (a, b) => worth(b) - worth(a) || newerFirst(a, b));
    const byMeaning = likeness
      ? closestPassages(matched, likeness)
          .filter((key) => bestCosine(scope, likeness, key) >= likeness.unrelated)
          .slice(0, READ)
      : [];

    const read = readerFor(scope, query, found.terms);
    const scored = union(byWords, byMeaning).flatMap((passage) => {
      const { passage: _, ...chat } = rowAt(index, keyAt[slotOf[passage] ?? 0] ?? 0);
      const reading = read(passage, chat.title);
      const messages = scoredMessages(scope, likeness, passage, reading, fullWeight);
      const around =
        (WEIGHTS.passage * (found.inPassage[passage] ?? 0) + WEIGHTS.date * near(slotOf[passage] ?? 0)) /
        fullWeight;
      // A chat that was found by its title or date alone is told by how it opens.
      const isUntold = messages.every(({ score }) => score === 0);
      return messages.flatMap(({ message, text, matches, score }, at) => {
        const before = messages[at - 1];
        const asked =
          before?.message?.role === 'user' && message?.parent === before.message.id ? before.score : 0;
        const own = isUntold && at < 2 ? Number.EPSILON : Math.max(score, WEIGHTS.answer * asked);
        return message && own > 0 && text.trim()
          ? { chat, message, text, marks: marksOf(text, matches), score: own + around }
          : [];
      });
    });
    return scored.sort((a, b) => b.score - a.score);
  });
}
