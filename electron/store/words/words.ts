// How text becomes words. The index, the query and the highlighting all go through this.

/** Scripts whose words are not set apart by spaces. They are indexed as overlapping pairs of characters. */
const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰﾞﾟ`;
/** C++, C# and F#, but not the "a#b" of an address. */
const LANGUAGE = String.raw`[A-Za-z](?:\+\+|#)(?![A-Za-z])`;

const ASCII_WORD = /^[A-Za-z0-9]+$/;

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
  // Hebrew's final letters.
  ך: 'כ',
  ם: 'מ',
  ן: 'נ',
  ף: 'פ',
  ץ: 'צ',
  // Arabic letters that are typed for one another, and their Persian shapes.
  ٱ: 'ا',
  ة: 'ه',
  ى: 'ي',
  ی: 'ي',
  ک: 'ك',
};
const VARIANT = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

/** For a character class: accents, Hebrew and Arabic vowel marks, Arabic's stretching stroke and Hindi's nukta. */
export const MARKS = String.raw`\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u093c`;
const IGNORED = new RegExp(String.raw`[${MARKS}]|[^a-z0-9+#\x80-\uffff]`, 'g');
/** Arabic, Persian and Devanagari. */
const DIGIT = /[٠-٩۰-۹०-९]/g;

/** Lower case, without accents, vowel marks, ligatures or variant forms. */
export function fold(word: string): string {
  if (isAscii(word)) return word.toLowerCase();
  // Thai and Lao have no case, and normalising would split their vowel "am" in two.
  if (/^[\u0e00-\u0eff]/.test(word)) return word;
  return (
    word
      .normalize('NFKD')
      .toLowerCase()
      // A letter of its own, on which Russian endings depend.
      .replaceAll('и\u0306', 'й')
      .replace(IGNORED, '')
      .replace(VARIANT, (letter) => PLAIN_LETTERS[letter] ?? letter)
      .replace(DIGIT, (digit) => `${(digit.charCodeAt(0) - (digit < '०' ? 0 : 6)) % 16}`)
      .normalize('NFC')
  );
}

/** The last character also stands alone, so that every character starts a pair. */
export function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.map((character, at) => character + (characters[at + 1] ?? ''));
}

/** Where a word changes case, script, or to a number. */
const SEAM =
  /(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})|(?<=^[A-Za-z]+)(?=\d{3,}$)|(?<=\w)(?=[Ά-ۓ])|(?<=[Ά-ۓ])(?=[A-Za-z])/;

/** "load" and "Profile" for "loadProfile"; "HTTP" and "Server" for "HTTPServer"; "TS" and "2345" for "TS2345". */
export function partsOf(word: string): string[] {
  const parts = word.length > 60 ? [] : word.split(SEAM);
  return parts.length > 1 ? parts : [];
}

/** For character classes. The letters are roughly those of the scripts that put spaces between words. */
export const HYPHENS = String.raw`\-\u2010\u2011`;
export const LETTERS = 'A-Za-z0-9À-ۓ';

const HYPHEN = new RegExp(`[${HYPHENS}]`);
const COMPOUND = new RegExp(`(?<![${LETTERS}])[${LETTERS}]+(?:[${HYPHENS}][${LETTERS}]+)+`, 'g');
/** Longer ones are names and ids, which nobody writes without their hyphens. */
export const LONGEST_COMPOUND = 30;

/** Hyphenated words as they are also written: "WiFi" for "Wi-Fi". A longer one gives each pair, then the whole. */
export function closedUpIn(text: string): string[] {
  return (text.match(COMPOUND) ?? []).flatMap((compound) => {
    if (compound.length > LONGEST_COMPOUND) return [];
    const words = compound.split(HYPHEN);
    const pairs = words.slice(1).map((word, at) => words[at] + word);
    return [...pairs, ...(words.length > 2 ? [words.join('')] : [])].filter((word) => !/^\d/.test(word));
  });
}

const FLAG = new RegExp(`(?<![${LETTERS}+#-])--?[A-Za-z][A-Za-z0-9-]{0,60}`, 'g');

/** The options of commands, such as `-rf` and `--dry-run`, each as a word that no text could hold. */
export function flagsIn(text: string): { word: string; start: number; end: number }[] {
  return [...text.matchAll(FLAG)].map(({ 0: flag, index }) => ({
    word: `+${flag.replaceAll('-', '').toLowerCase()}`,
    start: index,
    end: index + flag.length,
  }));
}
