import { escapeRegExp } from 'es-toolkit';
import type { ShownMessage } from '#shared/chat-view';

/** One occurrence, in the stored text. `part` is the `data-part` of the element that draws it. */
export interface Match {
  message: string;
  part: string;
  text: string;
  offset: number;
}

/** The stored text has emphasis marks around words where the reader sees none. */
const GAP = '[*_`~]{0,3}\\s+[*_`~]{0,3}';

export function phrasePattern(phrase: string): RegExp | undefined {
  const words = phrase.trim().split(/\s+/).filter(Boolean);
  return words.length > 0 ? new RegExp(words.map(escapeRegExp).join(GAP), 'giu') : undefined;
}

export const callPart = (position: number): string => `call-${position}`;

function partsOf({ reasoning = '', content, tool_calls = [] }: ShownMessage): [string, string][] {
  const calls = tool_calls.map((call, position): [string, string] => [callPart(position), call.arguments]);
  return [['reasoning', reasoning], ['content', content], ...calls];
}

export function countIn(text: string, pattern: RegExp): number {
  let count = 0;
  pattern.lastIndex = 0;
  while (pattern.test(text)) count++;
  return count;
}

export function countMatches(message: ShownMessage, pattern: RegExp): number {
  return partsOf(message).reduce((sum, [, text]) => sum + countIn(text, pattern), 0);
}

export function nthMatch(message: ShownMessage, pattern: RegExp, nth: number): Match | undefined {
  let left = nth;
  for (const [part, text] of partsOf(message)) {
    for (const { index } of text.matchAll(pattern)) {
      if (left-- === 0) return { message: message.id, part, text, offset: index };
    }
  }
  return undefined;
}

/** What is marked in the transcript. */
export interface Sought {
  pattern: RegExp;
  /** The one to go to. */
  match?: Match;
  /** Marks only the message that holds `match`. */
  isLocal?: boolean;
}

/** For the words of a search result: the longest one that the message holds is the one to go to. */
export function soughtWords(message: ShownMessage, words: string[]): Sought | undefined {
  const longestFirst = words
    .toSorted((a, b) => b.length - a.length)
    .flatMap((word) => phrasePattern(word) ?? []);
  const text = message.content;
  const offset = longestFirst.map((word) => text.search(word)).find((index) => index >= 0);
  if (offset === undefined) return undefined;
  const pattern = new RegExp(longestFirst.map(({ source }) => source).join('|'), 'giu');
  return { pattern, match: { message: message.id, part: 'content', text, offset }, isLocal: true };
}
