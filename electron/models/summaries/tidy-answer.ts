// Small models copy their instructions, go round in circles and make things up.
import { uniq, windowed } from 'es-toolkit';

const OUR_TAGS = /<\/?(conversation|notes-so-far)>/g;
const FENCE = /^\s*(```|~~~)/;
/** Shorter lines and sentences, such as headings, may well come twice. */
const FEWEST_WORDS = 4;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const wordsIn = (text: string): string[] =>
  [...segmenter.segment(text.toLowerCase())]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment }) => segment);

/** Whether a text is mostly made of another's words. Their beginnings are compared, as endings vary. */
export function isDrawnFrom(text: string, source: string): boolean {
  const known = source.toLowerCase();
  const words = uniq(wordsIn(text)).filter((word) => word.length > 3 || /[^\0-\x7f]/.test(word));
  return words.filter((word) => known.includes(word.slice(0, 4))).length * 2 >= words.length;
}

/** Without the sentences that were in the instructions or that go round in a circle. Code is left as it is. */
export function tidyAnswer(answer: string, instructions: string): string {
  const told = wordsIn(instructions).join(' ');
  const times = new Map<string, number>();
  let previous = '';
  let isCode = false;
  function isNew(sentence: string): boolean {
    const words = wordsIn(sentence);
    if (words.length < FEWEST_WORDS) return true;
    const key = words.join(' ');
    // A sentence may be true under two headings, so it may come twice, though not in a row.
    const count = (times.get(key) ?? 0) + (key === previous ? 2 : 1);
    times.set(key, count);
    previous = key;
    // A copy may spell a word in its own way.
    const pairs = windowed(words, 2);
    const copied = pairs.filter((pair) => told.includes(pair.join(' ')));
    return count < 3 && copied.length < pairs.length * 0.85;
  }
  return answer
    .split('\n')
    .flatMap((line) => {
      if (FENCE.test(line)) isCode = !isCode;
      if (isCode || !line.trim()) return line;
      const kept = line
        .replace(OUR_TAGS, '')
        .split(/(?<=\D[.!?] |[。！？])/)
        .filter(isNew)
        .join('');
      return kept.trim() ? kept.trimEnd() : [];
    })
    .join('\n')
    .replace(/\n{4,}/g, '\n\n')
    .trim();
}
