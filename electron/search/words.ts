/** Scripts written without spaces. The index holds them as overlapping pairs of characters. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]+/gu;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/** Text as the tokenizer should see it. A run's last character also stands alone, so that any one is a prefix. */
export function indexable(text: string): string {
  return text.replace(UNSPACED, (run) => {
    const characters = [...run];
    return ` ${characters.map((character, at) => character + (characters[at + 1] ?? '')).join(' ')} `;
  });
}

/** Lower case without accents, character for character, so that offsets carry over to the original. */
export function fold(text: string): string {
  return text.replace(/[À-ɏḀ-ỿ]/g, (letter) => letter.normalize('NFD').charAt(0)).toLowerCase();
}

export interface Term {
  /** For FTS5's MATCH. */
  match: string;
  /** Finds the same in folded text. */
  pattern: RegExp;
}

/** Any input is a list of plain words, so none is a syntax error. The last may be unfinished. */
export function termsOf(query: string): Term[] {
  const words = [...new Set(fold(query.normalize()).replace(UNSPACED, ' $& ').match(WORD))];
  return words.map((word, position) => {
    if (word.match(UNSPACED)) {
      const pairs = indexable(word).trim().split(' ');
      const match = pairs.length === 1 ? `"${word}"*` : `"${pairs.slice(0, -1).join(' ')}"`;
      return { match, pattern: new RegExp(word, 'gu') };
    }
    const isPrefix = position === words.length - 1;
    return {
      match: `"${word}"${isPrefix ? '*' : ''}`,
      pattern: new RegExp(`(?<![a-z0-9])${word}${isPrefix ? '' : '(?![a-z0-9])'}`, 'gu'),
    };
  });
}
