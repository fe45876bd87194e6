// Finds, in files that are too large to send whole, the passages that a prompt is about.

import { meanBy, memoize, uniq } from 'es-toolkit';
import { estimateTokens } from '#shared/context/tokens';
import { rarity, saturation } from '../../../search/scoring';
import { beginningsOf, STOP_WORDS, stemOf } from '../../../store/words/english';
import { isUnspaced, pairsOf, wordsIn } from '../../../store/words/words';
import { fileBlock, type Text } from './read-kept';

/** About 1,200 characters, up to the end of a line or else of a word. */
const PASSAGE = /[\s\S]{1,1200}$|[\s\S]{600,1200}\n|[\s\S]{600,1200}\s|[\s\S]{1,1200}/gu;
const MOST_TERMS = 40;
/** A follow-up often names its subject only in the prompt before. */
const EARLIER_PROMPT_WEIGHT = 0.3;

interface Passage extends Text {
  source: Text;
  position: number;
  score: number;
}

/**
 * The best passages that fit in `room` tokens, in the files' order. `prompts` has the latest first. If none
 * matches, as before anything is typed, they are each file's opening.
 */
export function bestPassages(files: Text[], prompts: string[], room: number): Passage[] {
  const passages = files.flatMap((source) =>
    (source.text.match(PASSAGE) ?? []).map((text, position) => ({
      path: source.path,
      text,
      source,
      position,
      score: 0,
    })),
  );
  const searched = prompts.length > 0 ? passages.map(({ path, text }) => plain(`${path}\n${text}`)) : [];
  const usualLength = meanBy(searched, ({ length }) => length);
  for (const [age, prompt] of prompts.entries()) {
    for (const countIn of termsOf(prompt)) {
      const counts = searched.map(countIn);
      const weight = rarity(counts.filter(Boolean).length, counts.length) * (age ? EARLIER_PROMPT_WEIGHT : 1);
      for (const [at, passage] of passages.entries())
        passage.score += weight * saturation(counts[at] ?? 0, (searched[at]?.length ?? 0) / usualLength);
    }
  }
  const matching = passages.filter(({ score }) => score > 0);
  const ranked = (matching.length > 0 ? matching : passages).toSorted(
    (a, b) => b.score - a.score || a.position - b.position,
  );
  const chosen = new Set<Passage>();
  for (const passage of ranked) {
    room -= estimateTokens(fileBlock(passage, true));
    if (room < 0 && chosen.size > 0) break;
    chosen.add(passage);
  }
  return passages.filter((passage) => chosen.has(passage));
}

const plain = (text: string): string => text.normalize().toLowerCase();

/** Each counts the forms of one word in a text. */
function termsOf(prompt: string): ((text: string) => number)[] {
  const words = uniq(wordsIn(plain(prompt))).filter((word) => !STOP_WORDS.has(word));
  const terms = words.flatMap((word) => (isUnspaced(word) ? pairsOf(word) : stemOf(word)));
  // After a long paste, the question is at one end.
  return terms.toSpliced(MOST_TERMS / 2, Math.max(0, terms.length - MOST_TERMS)).map((term) => {
    if (!/^[a-z]+$/.test(term)) return (text) => text.split(term).length - 1;
    const forms = new RegExp(`\\b(?:${beginningsOf(term).join('|')})[a-z]*`, 'g');
    const isForm = memoize((word: string) => stemOf(word) === term);
    return (text) => text.match(forms)?.filter((word) => isForm(word)).length ?? 0;
  });
}
