// How text becomes words. The index, the query and the highlighting all go through this.

/** Scripts whose words are not set apart by spaces. They are indexed as overlapping pairs of characters. */
const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰﾞﾟ`;
/** C++, C# and F#, but not the "a#b" of an address. */
const LANGUAGE = String.raw`[A-Za-z](?:\+\+|#)(?![A-Za-z])`;

export const ASCII_WORD = /^[A-Za-z0-9]+$/;

/** Made on first use: compiling Unicode classes would cost a plain search more than the search itself. */
let unicode: { word: RegExp; unspaced: RegExp } | undefined;
function unicodePatterns(): { word: RegExp; unspaced: RegExp } {
  const letter = String.raw`[\p{L}\p{N}\p{M}]`;
  const unspaced = `[${letter}&&[${UNSPACED_SCRIPTS}]]`;
  unicode ??= {
    word: new RegExp(
      String.raw`${LANGUAGE}|${unspaced}+|[${letter}--${unspaced}]+|\p{Extended_Pictographic}`,
      'gv',
    ),
    unspaced: new RegExp(`^${unspaced}`, 'v'),
  };
  return unicode;
}

export function isAscii(text: string): boolean {
  return /^[ -~\s]*$/.test(text);
}

/** Words as they are written. A run of an unspaced script counts as one. */
export function wordsIn(text: string): string[] {
  if (ASCII_WORD.test(text)) return [text];
  if (isAscii(text)) return text.match(new RegExp(`${LANGUAGE}|[A-Za-z0-9]+`, 'g')) ?? [];
  const plain = text.replace(/\u00ad|\ufe0e|\ufe0f/g, '').normalize('NFC');
  return plain.match(unicodePatterns().word) ?? [];
}

export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) >= 0xe00 && unicodePatterns().unspaced.test(word);
}

const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
};

/** Lower case, without accents, ligatures or full-width forms. */
export function fold(word: string): string {
  if (isAscii(word)) return word.toLowerCase();
  // Thai and Lao have no case, and normalising would split their vowel "am" in two.
  if (/^[\u0e00-\u0eff]/.test(word)) return word;
  return word
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[\u064b-\u0652]|[^a-z0-9+#\x80-\uffff]/g, '')
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

/** The last character also stands alone, so that every character starts a pair. */
export function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.map((character, at) => character + (characters[at + 1] ?? ''));
}

/** "load" and "Profile" for "loadProfile"; "HTTP" and "Server" for "HTTPServer"; "TS" and "2345" for "TS2345". */
export function partsOf(word: string): string[] {
  const parts =
    word.length > 60
      ? []
      : word.split(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})|(?<=^[A-Za-z]+)(?=\d{3,}$)/);
  return parts.length > 1 ? parts : [];
}
