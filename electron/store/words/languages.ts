// The forms of words in languages other than English. A passage is stemmed in the languages that it is written
// in, and a query in those that the library holds, so that nobody has to choose one.
import { memoize, once, uniq } from 'es-toolkit';
import { STOP_WORDS } from './english';
import { fold, partsOf, wordsIn } from './words';

/** Modules are loaded with `require`, since search is synchronous and most libraries need few of them or none. */
interface Language {
  stemmer(): { stemmer(word: string): string };
  /** For a language in Latin letters: its commonest words, by which it is recognised. */
  common?(): { stopwords: string[] };
  /** For any other: its letters. */
  script?: RegExp;
  /** Letters that tell it from another language with the same script. */
  sign?: RegExp;
  /** The articles, conjunctions and prepositions that are written as the start of the next word. */
  attached?: RegExp;
}

const CYRILLIC = /[Ѐ-ӿ]/;

const LANGUAGES: Record<string, Language> = {
  da: { stemmer: () => require('@orama/stemmers/danish'), common: () => require('@orama/stopwords/danish') },
  de: { stemmer: () => require('@orama/stemmers/german'), common: () => require('@orama/stopwords/german') },
  es: {
    stemmer: () => require('@orama/stemmers/spanish'),
    common: () => require('@orama/stopwords/spanish'),
  },
  fi: {
    stemmer: () => require('@orama/stemmers/finnish'),
    common: () => require('@orama/stopwords/finnish'),
  },
  fr: { stemmer: () => require('@orama/stemmers/french'), common: () => require('@orama/stopwords/french') },
  hu: {
    stemmer: () => require('@orama/stemmers/hungarian'),
    common: () => require('@orama/stopwords/hungarian'),
  },
  it: {
    stemmer: () => require('@orama/stemmers/italian'),
    common: () => require('@orama/stopwords/italian'),
  },
  lt: {
    stemmer: () => require('@orama/stemmers/lithuanian'),
    common: () => require('@orama/stopwords/lithuanian'),
  },
  nl: { stemmer: () => require('@orama/stemmers/dutch'), common: () => require('@orama/stopwords/dutch') },
  no: {
    stemmer: () => require('@orama/stemmers/norwegian'),
    common: () => require('@orama/stopwords/norwegian'),
  },
  pt: {
    stemmer: () => require('@orama/stemmers/portuguese'),
    common: () => require('@orama/stopwords/portuguese'),
  },
  ro: {
    stemmer: () => require('@orama/stemmers/romanian'),
    common: () => require('@orama/stopwords/romanian'),
  },
  sr: {
    stemmer: () => require('@orama/stemmers/serbian'),
    common: () => require('@orama/stopwords/serbian'),
  },
  sv: {
    stemmer: () => require('@orama/stemmers/swedish'),
    common: () => require('@orama/stopwords/swedish'),
  },
  tr: {
    stemmer: () => require('@orama/stemmers/turkish'),
    common: () => require('@orama/stopwords/turkish'),
  },
  ru: { stemmer: () => require('@orama/stemmers/russian'), script: CYRILLIC },
  uk: { stemmer: () => require('@orama/stemmers/ukrainian'), script: CYRILLIC, sign: /[іїєґ]/i },
  el: { stemmer: () => require('@orama/stemmers/greek'), script: /[Ά-ώ]/ },
  hi: { stemmer: () => require('@orama/stemmers/indian'), script: /[\u0904-\u0939]/ },
  ta: { stemmer: () => require('@orama/stemmers/tamil'), script: /[\u0b85-\u0bb9]/ },
  ar: {
    stemmer() {
      const { stemmer } = require('@orama/stemmers/arabic');
      // It leaves half of the feminine plural's ending.
      return { stemmer: (word) => stemmer(word.replace(/(?<=...)ات$/, 'ة')) };
    },
    script: /[\u0621-\u06d3]/,
    attached: /^[وف]?(?:[بك]?ال|لل|[بكل])?$/,
  },
  he: {
    // Snowball has none for Hebrew. These are the endings of number, gender and possession.
    stemmer: () => ({ stemmer: (word) => fold(word).replace(/(?<=...)(?:ימ|י?ות|נו|[התיו])$/, '') }),
    script: /[\u05d0-\u05ea]/,
    attached: /^ו?(?:כ?ש)?(?:[בכל]|מ?ה?)$/,
  },
};

export const LANGUAGE_CODES = Object.keys(LANGUAGES);

const LATIN = /^[a-zß-ɏ]+$/;
const LONGEST_WORD = 40;
const MOST_ATTACHED = 4;
const MOST_REMEMBERED = 100_000;
/** How much of each message is looked at to tell its language. Prose comes first, and code later. */
const OPENING = 160;

const stemmerOf = memoize((code: string) => LANGUAGES[code]?.stemmer().stemmer ?? String);

const languagesByCommonWord = once(() => {
  const codes = new Map<string, string[]>();
  for (const [code, { common }] of Object.entries(LANGUAGES))
    for (const word of common?.().stopwords ?? []) codes.set(word, [...(codes.get(word) ?? []), code]);
  return codes;
});

/** Over one word in eight is then one of these, which leaves no room for another language to matter. */
const isPlainlyEnglish = (sample: string): boolean =>
  !/[ß-ɏ]/.test(sample) &&
  (sample.match(/ (?:the|and|to|you|your|of|that|for|with|my|can|it|this|I)(?= )/g)?.length ?? 0) >
    sample.length / 50;

/** Those whose common words the texts use most, unless there are far more English ones. */
function latinLanguagesOf(texts: string[]): string[] {
  const sample = texts.map((text) => text.slice(0, OPENING)).join(' ');
  if (isPlainlyEnglish(sample)) return [];
  const words = new Set(
    sample
      .normalize()
      .toLowerCase()
      .match(/[a-zß-ɏ]{2,}/g),
  );
  const counts = new Map<string, number>();
  let english = 0;
  for (const word of words) {
    if (STOP_WORDS.has(word)) english++;
    else
      for (const code of languagesByCommonWord().get(word) ?? [])
        counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  const most = Math.max(0, ...counts.values());
  // A few words with accents, and no common one, could be in any.
  if (most + english === 0 && /[ß-ɏ]/.test([...words].join('')))
    return LANGUAGE_CODES.filter((code) => LANGUAGES[code]?.common);
  if (most <= english / 2 || most < Math.min(words.size / 20, 8)) return [];
  return [...counts].flatMap(([code, count]) => (count >= most * 0.75 ? code : []));
}

/** The languages other than English that some texts are written in. */
export function languagesOf(texts: string[]): string[] {
  const beyondLatin = texts.filter((text) => /[\u0370-\u0bff]/.test(text));
  const byScript = Object.entries(LANGUAGES).flatMap(([code, { script, sign = script }]) =>
    sign && beyondLatin.some((text) => sign.test(text)) ? code : [],
  );
  return [...latinLanguagesOf(texts), ...byScript];
}

function stemsInLanguage(word: string, code: string): string[] {
  const { script = LATIN, attached } = LANGUAGES[code] ?? {};
  const folded = fold(word);
  if (word.length > LONGEST_WORD || !script.test(word)) return [];
  // With and without accents, since stemmers need them and people leave them out.
  const forms = [word, folded];
  // A word may only seem to start with one of these, so every reading is kept.
  for (let cut = 1; attached && cut <= MOST_ATTACHED; cut++) {
    const start = folded.slice(0, cut);
    const shortest = /(ال|ה)$/.test(start) ? 2 : 3;
    if (attached.test(start) && folded.length - cut >= shortest) forms.push(folded.slice(cut));
  }
  // A stemmer may take the end of a plain form for an ending, so the form itself counts too.
  const stems = uniq(forms).flatMap((form) => [fold(form), fold(stemmerOf(code)(form))]);
  return uniq(stems).flatMap((stem) => (stem.length > 1 ? code + stem : []));
}

const remembered = new Map<string, string[]>();

/** What a word as written may share with its other forms, each behind the two letters of its language. */
export function stemsOf(word: string, languages: string[]): string[] {
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  return languages.flatMap((code) => {
    const name = code + word;
    const stems = remembered.get(name) ?? stemsInLanguage(name.slice(2).normalize().toLowerCase(), code);
    remembered.set(name, stems);
    return stems;
  });
}

/** Those of every word in some texts. */
export function stemsIn(texts: string[], languages: string[]): string[] {
  if (languages.length === 0) return [];
  const words = uniq(texts.flatMap(wordsIn)).flatMap((word) => [word, ...partsOf(word)]);
  return uniq(words.flatMap((word) => stemsOf(word, languages)));
}
