import { once, range } from 'es-toolkit';

export const LOCALES = [
  'en en-GB en-CA de de-AT fr fr-CA es es-MX pt pt-PT it nl sv da nb fi pl cs ro hu tr ru uk el id hi he ca',
  'vi th ar ar-EG fa ja ko zh zh-TW bg sk sl hr sr lt lv et is ms fil sw af bn mr gu ta te kn ml ur',
].flatMap((some) => some.split(' '));

/** Hours east of UTC. One that is missing or ambiguous, such as IST, is taken for this machine's zone. */
// biome-ignore format: a table
const ZONES: Record<string, number> = {
  Z: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1, CET: 1, MEZ: 1, CEST: 2, MESZ: 2, EET: 2, EEST: 3, MSK: 3,
  WIB: 7, SGT: 8, HKT: 8, JST: 9, KST: 9, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13, BRT: -3, ART: -3,
  ICT: 7, WITA: 8, WIT: 9, MYT: 8, PKT: 5, NPT: 5.75, AWST: 8, ACST: 9.5, ACDT: 10.5, WAT: 1, SAST: 2, EAT: 3,
  ADT: -3, NDT: -2.5, AKDT: -8, AKST: -9, HST: -10, EDT: -4, EST: -5, CDT: -5, MDT: -6, MST: -7, PDT: -7, PST: -8,
};

/** It tells Croatian "5. lip", which is June, from Polish "5 lip", which is July. */
const DAY_WITH_POINT = /^\s*\d\d?\. ?\p{L}/u;
const WORD = /[\p{L}\p{M}]+/gu;
/** Only its letters, without the "of" that Catalan and Hebrew join to a month. */
const wordsOf = (text = ''): string =>
  text
    .toLowerCase()
    .replace(/^(de |d['’]|ב)/, '')
    .match(WORD)
    ?.join('') ?? '';

/** What each language calls the parts of dates, as numbers. Where two clash, the earlier language wins. */
function namesOf(
  part: 'month' | 'dayPeriod',
  styles: Intl.DateTimeFormatOptions[],
  dates: Date[],
): Map<string, number> {
  const names = LOCALES.toReversed().flatMap((locale) =>
    styles.flatMap((style) => {
      const format = new Intl.DateTimeFormat(locale, { ...style, calendar: 'gregory' });
      return dates.map((date, number) => {
        const name = format.formatToParts(date).find(({ type }) => type === part)?.value ?? '';
        const point = DAY_WITH_POINT.test(format.format(date)) ? '.' : '';
        return [point + wordsOf(name), number] as const;
      });
    }),
  );
  return new Map(names.filter(([name]) => name));
}

const months = once(() =>
  namesOf(
    'month',
    [
      { day: 'numeric', month: 'long' },
      { day: 'numeric', month: 'short' },
    ],
    range(12).map((month) => new Date(2020, month, 15)),
  ),
);
const halvesOfDay = once(() => {
  const dates = [9, 21].map((hour) => new Date(2020, 0, 1, hour));
  const halves = namesOf('dayPeriod', [{ timeStyle: 'long' }], dates);
  // Chinese also has words for the small hours, the early morning, noon and the evening.
  for (const name of ['凌晨', '清晨', '上午', '午前', '오전']) halves.set(name, 0);
  for (const name of ['中午', '晚上', '下午', '午後', '오후']) halves.set(name, 1);
  return halves;
});

/** The first of each script's ten digits: Arabic, Persian, Devanagari, Bengali, Thai and Burmese. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0x1040];

/** With Western digits, and without the marks that set the direction of writing. */
function plainDigits(text: string): string {
  return text.replace(/\p{Cf}/gu, '').replace(/[^\P{Nd}0-9]/gu, (digit) => {
    const value = ZEROS.map((zero) => digit.charCodeAt(0) - zero).find((each) => each >= 0 && each < 10);
    return String(value ?? digit);
  });
}

/** A clock with points is told from a date by its two-digit seconds. Some languages spell theirs out. */
const CLOCKS = [
  /(?<![\d:])(\d{1,2}):(\d\d?)(?::(\d\d?)(?:\.\d+)?)?/,
  /(?<!\d)(\d{1,2}) ?(?:시|時|h|นาฬิกา) ?(\d\d?) ?(?:분|分|min|นาที) ?(\d\d?) ?(?:초|秒|s|วินาที)/,
  /(?<![\d.])(\d{1,2})\.(\d\d)(?:\.(\d\d))?(?![\d.])/,
];
const OFFSET = /(?=[-+−])(?<=\D|:\d\d(?:\.\d{1,9})?)([-+−])(0?\d|1[0-4])(?:[:.]?(\d\d))?(?!\d)/;
const BUDDHIST_ERA = 543;

/** A line that is a date and a time in any of Google's languages, as an ISO time. Its parts come in any order. */
export function localisedTime(line: string): string | undefined {
  if (line.length >= 100) return undefined;
  const whole = plainDigits(line);
  const text = whole.replace(OFFSET, ' ');
  const clock = CLOCKS.map((shape) => shape.exec(text)).find(Boolean);
  if (!clock) return undefined;
  const [, hours, minutes, seconds = 0] = clock;
  const [before, after] = [text.slice(0, clock.index), text.slice(clock.index + clock[0].length)];
  const date = /\d{4}/.test(before) ? before : after;
  const numbers = date.match(/\d+/g)?.map(Number) ?? [];
  const year = numbers.find((number) => number > 999 && number <= 9999);
  const [first, second] = numbers.filter((number) => number <= 31);
  const named = second ? undefined : monthIn(date);
  // Google spells the month out wherever it comes before the day and the year.
  const [month, day] = named ? [named, first] : numbers[0] === year ? [first, second] : [second, first];
  if (!year || !month || !day || month > 12) return undefined;

  const beside = [
    /^\s*(\p{L}\.\s?\p{L}\b|[\p{L}\p{M}.]+)/u.exec(after),
    /([\p{L}\p{M}.]+)\s*$/u.exec(before.replace(/^.*日/, '')),
  ];
  const half = beside.map((word) => halvesOfDay().get(wordsOf(word?.[1]))).find((each) => each !== undefined);
  const hour = half === undefined || Number(hours) > 12 ? Number(hours) : (Number(hours) % 12) + half * 12;
  const commonYear = /\p{sc=Thai}/u.test(text) && year > 2400 ? year - BUDDHIST_ERA : year;
  const fields = [commonYear, month - 1, day, hour, Number(minutes), Number(seconds)] as const;
  const offset = offsetIn(whole);
  return (
    offset === undefined ? new Date(...fields) : new Date(Date.UTC(...fields) - offset * 3_600_000)
  ).toISOString();
}

const SLASHED = /^\s*(\d\d?)\/(\d\d?)\/(\d{4})/;

/** A time whose date is 3/6/2026, in the given order. */
export const slashedTime = (line: string, isDayFirst: boolean): string | undefined =>
  localisedTime(line.replace(SLASHED, isDayFirst ? '$3/$2/$1' : '$3/$1/$2'));

/** A time as a browser wrote it for its user. Nothing if 3/6 could be either day. */
export function timeInAnyLocale(line: string): string | undefined {
  const [, first, second] = SLASHED.exec(line)?.map(Number) ?? [];
  if (!first || !second) return localisedTime(line);
  const isCertain = first > 12 || second > 12 || first === second || /[AP]M/.test(line);
  return isCertain ? slashedTime(line, first > 12) : undefined;
}

const A_DAY_IN_ANY_ZONE = 36 * 3_600_000;

/**
 * The times that one browser wrote. Which way round 3/6 is shows in another of them, or in which reading puts
 * one of them at `near`, a time of the same chat that is known.
 */
export function timesInOneLocale(lines: string[], near?: string): (string | undefined)[] {
  const alone = lines.map(timeInAnyLocale);
  const isSlashed = (line: string): boolean => SLASHED.test(line);
  if (lines.every((line, at) => alone[at] || !isSlashed(line))) return alone;
  const readings = [false, true]
    .map((isDayFirst) => lines.map((line) => slashedTime(line, isDayFirst)))
    .filter((times) => times.every((time, at) => !alone[at] || time === alone[at]));
  const isNear = (time = ''): boolean =>
    Math.abs(Date.parse(time) - Date.parse(near ?? '')) < A_DAY_IN_ANY_ZONE;
  const likely = readings.length > 1 ? readings.filter((times) => times.some(isNear)) : readings;
  return (likely.length === 1 && likely[0]) || alone;
}

/** From 1. Of two words that are months somewhere, the longer is the likelier. */
function monthIn(date: string): number | undefined {
  const words = date
    .split(/[\s\d]+/)
    .map(wordsOf)
    .sort((a, b) => b.length - a.length);
  const points = DAY_WITH_POINT.test(date) ? ['.', ''] : ['', '.'];
  const [month] = words.flatMap((word) =>
    word ? points.flatMap((point) => months().get(point + word) ?? []) : [],
  );
  return month === undefined ? undefined : month + 1;
}

function offsetIn(text: string): number | undefined {
  const [, sign, hours, minutes = 0] = OFFSET.exec(text) ?? [];
  if (sign) return (sign === '+' ? 1 : -1) * (Number(hours) + Number(minutes) / 60);
  return text
    .match(/[A-Z]+/g)
    ?.map((name) => ZONES[name])
    .findLast((each) => each !== undefined);
}
