// Dates in languages other than English. The names of months and of times such as "last week" come from Intl.
// Whole dates and counts are left to chrono, which is slow to start, and so is asked only about likely text.
import type { Chrono } from 'chrono-node';
import { escapeRegExp, memoize, range, uniq } from 'es-toolkit';
import { fold, isUnspaced, LETTERS, wordsIn } from '../store/words/words';
import { type Dated, type Period, periodBefore, periodsOn, spanning, type Unit } from './periods';

const PARSERS: Record<string, () => { casual: Chrono }> = {
  ar: () => require('chrono-node/ar'),
  de: () => require('chrono-node/de'),
  es: () => require('chrono-node/es'),
  fi: () => require('chrono-node/fi'),
  fr: () => require('chrono-node/fr'),
  it: () => require('chrono-node/it'),
  ja: () => require('chrono-node/ja'),
  nl: () => require('chrono-node/nl'),
  pt: () => require('chrono-node/pt'),
  ru: () => require('chrono-node/ru'),
  sv: () => require('chrono-node/sv'),
  uk: () => require('chrono-node/uk'),
  zh: () => require('chrono-node/zh'),
};

/** Their words can be taken for each other's, as French "hier" for German, so the caller says which to try. */
export const LATIN_DATE_LANGUAGES = 'cs da de es fi fr hu id it lt nl no pl pt ro sv tr vi'.split(' ');
const BY_SCRIPT: [RegExp, string[]][] = [
  [/[Ά-ώ]/, ['el']],
  [/[Ѐ-ӿ]/, ['ru', 'uk', 'bg']],
  [/[\u05d0-\u05ea]/, ['he']],
  [/[\u0621-\u06d3]/, ['ar', 'fa']],
  [/[\u0904-\u0939]/, ['hi']],
  [/[\u0e01-\u0e2e]/, ['th']],
  [/[\u3041-\u9fff]/, ['ja', 'zh', 'zh-Hant']],
  [/[\uac00-\ud7a3]/, ['ko']],
];
/** In these a month has another form when it has a day. */
const INFLECTING_MONTHS = 'cs el fi lt pl ru uk'.split(' ');
const UNITS: Unit[] = ['day', 'week', 'month', 'year'];

/** Folded, with every character still in its place. */
const plain = (text: string): string =>
  text.replace(/[A-ZÀ-\u1fff]/g, (letter) => (fold(letter).length === 1 ? fold(letter) : letter));

/** For a phrase in plain text. It ends where a word does, in the scripts that show that. */
const pattern = (source: string): RegExp => new RegExp(`(?<![${LETTERS}])${source}(?![${LETTERS}])`, 'g');

const vocabularyOf = memoize((language: string) => {
  const relative = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
  const monthIn = (options: Intl.DateTimeFormatOptions): ((month: number) => string) => {
    const format = new Intl.DateTimeFormat(language, { month: 'long', calendar: 'gregory', ...options });
    return (month) => plain(format.format(new Date(2000, month, 15)));
  };
  const alone = monthIn({});
  const afterDay = INFLECTING_MONTHS.includes(language) ? monthIn({ day: 'numeric' }) : alone;
  const wordsFor = (unit: Unit | 'second'): string[] => wordsIn(plain(relative.format(-5, unit)));
  const ago = wordsFor('second');
  return {
    months: range(12).map((month) => uniq([alone(month), afterDay(month).replace(/^15\.? | 15.*$/, '')])),
    // The longer first, since "the day before yesterday" may hold "yesterday".
    named: UNITS.flatMap((unit) =>
      (unit === 'day' ? [2, 1, 0] : [1, 0]).map((back) => ({
        unit,
        back,
        phrase: plain(relative.format(-back, unit)),
      })),
    ),
    /** How the word for each starts, in phrases such as "five weeks ago". */
    units: UNITS.map((unit) => ({
      unit,
      start: wordsFor(unit)
        .find((word) => !ago.includes(word))
        ?.slice(0, 3),
    })),
  };
});

function take(dated: Dated, start: number, { length }: string, periods: Period[]): void {
  const { rest } = dated;
  dated.periods.push(...periods);
  dated.names.push(rest.slice(start, start + length));
  dated.rest = rest.slice(0, start) + ' '.repeat(length) + rest.slice(start + length);
}

function takeParsed(dated: Dated, language: string, now: Date): void {
  const { months, units } = vocabularyOf(language);
  const text = plain(dated.rest);
  const unit = units.find(({ start }) => start && text.includes(start))?.unit;
  if (!unit && !months.flat().some((name) => text.includes(name.slice(0, 4))) && !/\d[年月]/.test(text))
    return;
  for (const result of PARSERS[language]?.().casual.parse(dated.rest, now) ?? []) {
    const { start, end, index, text: name } = result;
    const certain = (part: 'year' | 'month' | 'day', of = start): number | undefined =>
      (of.isCertain(part) && of.get(part)) || undefined;
    // A single word, such as a short name for a weekday, is more often something else.
    if (!/[\s\d]/.test(name) && !isUnspaced(name)) continue;
    if (unit && result.tags().has('result/relativeDate')) {
      if (start.date() <= now) take(dated, index, name, [periodBefore(start.date(), unit, 0)]);
    } else if (certain('month')) {
      const starts = periodsOn(now, certain('year'), certain('month'), certain('day'));
      const ends = end && periodsOn(now, certain('year', end), certain('month', end), certain('day', end));
      take(dated, index, name, ends && certain('month', end) ? spanning(starts, ends) : starts);
    }
  }
}

/** A month is a date when it is alone, has a day or a year, or follows a short word such as a preposition. */
function takeMonths(dated: Dated, language: string, now: Date): void {
  const text = plain(dated.rest);
  const year = String.raw`(?:19|20)\d\d`;
  const before = String.raw`(?:(?<yearFirst>${year})[年년]? ?)?(?:(?<day>[0-3]?\d)\.? |(?<short>[${LETTERS}]{1,3} |ב))?`;
  for (const [at, names] of vocabularyOf(language).months.entries()) {
    // Compiling a pattern for every name in every language would take longer than the search.
    if (!names.some((name) => text.includes(name))) continue;
    const month = pattern(`${before}(?:${names.map(escapeRegExp).join('|')})(?: (?:de )?(?<year>${year}))?`);
    for (const { 0: name, index, groups = {} } of plain(dated.rest).matchAll(month)) {
      const isAlone = wordsIn(name).length === wordsIn(dated.rest).length;
      if (!isAlone && !Object.values(groups).some(Boolean)) continue;
      const [inYear, day] = [groups.year ?? groups.yearFirst, groups.day].map(
        (each) => Number(each) || undefined,
      );
      take(dated, index, name, periodsOn(now, inYear, at + 1, day));
    }
  }
}

/** Adds the dates that the rest of a text names in some languages, and in those of its script. */
export function withLocalDates(english: Dated, languages: string[], now: Date): Dated {
  const dated = structuredClone(english);
  const tried = [
    ...LATIN_DATE_LANGUAGES.filter((language) => languages.includes(language)),
    ...BY_SCRIPT.flatMap(([script, own]) => (script.test(dated.rest) ? own : [])),
  ];
  for (const language of tried) {
    const text = plain(dated.rest);
    for (const { unit, back, phrase } of vocabularyOf(language).named.filter((each) =>
      text.includes(each.phrase),
    ))
      for (const { index } of plain(dated.rest).matchAll(pattern(escapeRegExp(phrase))))
        take(dated, index, phrase, [periodBefore(now, unit, back)]);
  }
  for (const language of tried) {
    // Only a phrase needs a parser.
    if (/\S\s+\S|[\u3041-\u9fff]/.test(dated.rest)) takeParsed(dated, language, now);
    takeMonths(dated, language, now);
  }
  return dated;
}
