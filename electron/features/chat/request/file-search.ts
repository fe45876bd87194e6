// Finds, in files that are too large to send whole, the passages that a prompt is about.

import { setImmediate as letOthersRun } from 'node:timers/promises';
import { meanBy, memoize, sum, uniq } from 'es-toolkit';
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
/** This runs on the thread that draws the windows and streams replies, which gets a turn this often. */
const TURN_MS = 10;

interface Passage extends Text {
  source: Text;
  position: number;
}

/** A text is the same object for as long as its file is unchanged. */
const cut = new WeakMap<Text, Passage[]>();

function passagesOf(source: Text): Passage[] {
  const { path, text } = source;
  const passages =
    cut.get(source) ??
    (text.match(PASSAGE) ?? []).map((text, position) => ({ path, text, source, position }));
  cut.set(source, passages);
  return passages;
}

/**
 * The best passages that fit in `room` tokens, in the files' order. `prompts` has the latest first. If none
 * matches, as before anything is typed, they are each file's opening.
 */
export async function bestPassages(files: Text[], prompts: string[], room: number): Promise<Passage[]> {
  const passages = (await mapPolitely(files, passagesOf)).flat();
  const terms = prompts.flatMap((prompt, age) =>
    termsOf(prompt).map((countIn) => ({ countIn, weight: age ? EARLIER_PROMPT_WEIGHT : 1 })),
  );
  const counts = await mapPolitely(terms.length > 0 ? passages : [], ({ path, text }) => {
    const searched = plain(`${path}\n${text}`);
    return terms.map(({ countIn }) => countIn(searched));
  });
  const weights = await mapPolitely(
    [...terms.entries()],
    ([term, { weight }]) => weight * rarity(counts.filter((own) => own[term]).length, counts.length),
  );
  const usualLength = meanBy(passages, ({ text }) => text.length);
  const scored = await mapPolitely([...passages.entries()], ([at, passage]) => {
    const length = passage.text.length / usualLength;
    const scores = (counts[at] ?? []).map((count, term) => (weights[term] ?? 0) * saturation(count, length));
    return { passage, score: sum(scores) };
  });
  const matching = scored.filter(({ score }) => score > 0);
  const ranked = (matching.length > 0 ? matching : scored).sort(
    (a, b) => b.score - a.score || a.passage.position - b.passage.position,
  );
  const chosen = new Set<Passage>();
  for (const { passage } of ranked) {
    room -= estimateTokens(fileBlock(passage, true));
    if (room < 0 && chosen.size > 0) break;
    chosen.add(passage);
  }
  return passages.filter((passage) => chosen.has(passage));
}

async function mapPolitely<Item, Result>(items: Item[], change: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  let since = performance.now();
  for (const item of items) {
    results.push(change(item));
    if (performance.now() - since < TURN_MS) continue;
    await letOthersRun();
    since = performance.now();
  }
  return results;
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
