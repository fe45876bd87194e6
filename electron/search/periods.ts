// The dates that people put in questions: "in March", "on 3 May 2023", "last spring", "from 3 to 10 June".
// English is read here, for every keystroke. A parser for it takes longer to start than a whole search does.
import { minBy, once, range } from 'es-toolkit';
import { STOP_WORDS } from '../store/words/english';

/** Local time, from `start` up to `end`, in milliseconds. */
export interface Period {
  start: number;
  end: number;
}

export type Unit = 'day' | 'week' | 'month' | 'year';

/** The periods that a text names, how it names them, and the text with spaces in their place. */
export interface Dated {
  periods: Period[];
  names: string[];
  rest: string;
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const NUMBERS = 'a two three four five six seven eight nine ten'.split(' ');
const DAYS_BACK: Record<string, number> = { 'day before yesterday': 2, yesterday: 1, 'last night': 1 };
/** The month, from 0, in which each begins north of the equator. */
const SEASONS: Record<string, number> = { spring: 2, summer: 5, autumn: 8, fall: 8, winter: 11 };
const SOUTHERN_ZONES =
  /^(Australia|Antarctica)|Argentina|\/(Auckland|Chatham|Fiji|Buenos_Aires|Cordoba|Mendoza|Sao_Paulo|Santiago|Montevideo|Asuncion|La_Paz|Lima|Johannesburg|Maputo|Harare|Lusaka|Windhoek|Gaborone|Mauritius)$/;
/** How far back a date without a year is looked for. */
const YEARS = 10;

const MONTH_NAMES = 'january|february|march|april|may|june|july|august|september|october|november|december';
const MONTH = `(?<month>${MONTH_NAMES}|${MONTHS.join('|')}|sept)`;
const WEEKDAY = `(?<weekday>${WEEKDAYS.join('|')})`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const SEASON = `(?<season>${Object.keys(SEASONS).join('|')})`;
const UNIT = '(?<unit>day|week|month|year)';
const LEAD = '(?:in|on|of|during|from|since|about|around|before|after|between|and|last|early|late|mid)[ -]';

const COUNT = String.raw`(?<count>\d{1,3}|${NUMBERS.join('|')})`;
/** These are ordinary words too, so they are dates only when there is nothing else. */
const ALONE = new RegExp(`^ *(?:(?<month>${MONTH_NAMES})|${YEAR}|${WEEKDAY})[ ?]*$`, 'i');

const standingAlone = (form: string): RegExp =>
  new RegExp(String.raw`(?<![^\s(])${form}(?![^\s?.,;:!)]|[.:]\w)`, 'gi');

const FORMS = [
  String.raw`(?:${LEAD})?${YEAR}[-/.](?<monthNumber>0[1-9]|1[0-2])(?:[-/.](?<day>[0-3]\d))?`,
  String.raw`(?:${LEAD})?(?<first>[0-3]?\d)[-/.](?<second>[0-3]?\d)[-/.]${YEAR}`,
  `${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  `${MONTH} ${DAY}(?:(?:, ?| )${YEAR})?`,
  `${MONTH},? (?:of )?${YEAR}`,
  `(?:${LEAD})?(?:the )?${SEASON},? (?:of )?${YEAR}`,
  `(?:${LEAD})?(?:the )?${SEASON} (?:of )?(?<ofYear>this|last) year`,
  `(?<which>last|(?:this|the) past|this) ${SEASON}(?:['’]s)?`,
  `(?:(?:in|during|over|since|early|late) )+(?:the )?${SEASON}`,
  `${LEAD}${MONTH}`,
  `${LEAD}${YEAR}`,
  `(?<named>${Object.keys(DAYS_BACK).join('|')}|today|this (?:morning|afternoon|evening))(?:['’]s)?`,
  `(?<which>this|last) ${UNIT}(?:['’]s)?`,
  `${COUNT} ${UNIT}s? ago`,
  `(?<span>last|past) (?:${COUNT} )?${UNIT}s?`,
  `(?:on|last) ${WEEKDAY}`,
];
const DATES = FORMS.map(standingAlone);

const UNTIL = '(?: (?:to|until|till|through) | ?[-–] ?)';
const MAY_HOLD_RANGE = new RegExp(`between |${UNTIL}`, 'i');
/** Within a range a month, a season, a year or a day's number is a date by itself. */
const ranges = once(() => {
  const date = [...FORMS, MONTH, SEASON, YEAR, WEEKDAY, `${DAY}(?:,? ${YEAR})?`]
    .join('|')
    .replace(/\?<\w+>/g, '?:');
  const [from, to] = ['from', 'to'].map((name) => `(?:the )?(?<${name}>${date})`);
  return [`(?<lead>between) ${from} and ${to}`, `(?:(?<lead>from|between) )?${from}${UNTIL}${to}`].map(
    standingAlone,
  );
});

type Groups = Record<string, string | undefined>;

export function takePeriods(text: string, now: Date): Dated {
  const alone = ALONE.exec(text);
  if (alone?.groups) return { periods: periodsOf(alone.groups, now), names: [text], rest: ' ' };
  const periods: Period[] = [];
  const names: string[] = [];
  let rest = text;
  for (const form of [...(MAY_HOLD_RANGE.test(text) ? ranges() : []), ...DATES]) {
    rest = rest.replace(form, (whole: string, ...details) => {
      const [at, , groups] = details.slice(-3);
      if (groups.season && !isSeason(groups, text.slice(at + whole.length))) return whole;
      const named = groups.to ? rangesOf(groups, now) : periodsOf(groups, now);
      if (named.length === 0) return whole;
      const isOpen = /(^|\s)since $/i.test(text.slice(0, at)) || /^since /i.test(whole);
      periods.push(...(isOpen ? spanning(named, [{ start: +now, end: +now }]) : named));
      names.push(whole.replace(new RegExp(`^(?!last)${LEAD}`, 'i'), ''));
      return ' '.repeat(whole.length);
    });
  }
  return { periods, names, rest };
}

/** Not in a name, as "my last Spring Boot app", nor as the start of a noun, as "in the spring config". */
function isSeason({ season = '', which, year, ofYear }: Groups, after: string): boolean {
  const next = /^ (\p{L}+)/u.exec(after)?.[1];
  if (year || ofYear) return true;
  if (next && /^\p{Lu}./u.test(next) && /^\p{Lu}/u.test(season)) return false;
  if (which && which.toLowerCase() !== 'this') return true;
  return (Boolean(which) || season !== 'Spring') && (!next || STOP_WORDS.has(next.toLowerCase()));
}

/** Three whole months. With no year, those of each recent one, the latest first. */
function seasonsOf(season: string, which: string, year: number | undefined, now: Date): Period[] {
  const isSouthern = SOUTHERN_ZONES.test(Intl.DateTimeFormat().resolvedOptions().timeZone);
  const month = ((SEASONS[season] ?? 0) + (isSouthern ? 6 : 0)) % 12;
  const startingIn = (each: number): Period => ({
    start: +new Date(each, month),
    end: +new Date(each, month + 3),
  });
  // One that spans New Year goes by either year.
  if (year) return (month === 11 ? [year, year - 1] : [year]).map(startingIn);
  const begun = range(YEARS)
    .map((back) => startingIn(now.getFullYear() - back))
    .filter(({ start, end }) => (which === 'last' ? end : start) <= +now);
  return which ? begun.slice(0, 1) : begun;
}

function rangesOf({ lead, from = '', to = '' }: Groups, now: Date): Period[] {
  const month = new RegExp(String.raw`\b${MONTH}\b`, 'i').exec(`${from} ${to}`)?.[0];
  // "2000-2048" and "Monday to Friday" are seldom about when something was said.
  if (!lead && !month && ![from, to].every((each) => /\d[-/.]\d/.test(each))) return [];
  const [starts = [], ends = []] = [from, to].map((date) => {
    const [, day, year = ''] = /^(\d\d?)(?:[a-z]{2})?(,? \d{4})?$/i.exec(date) ?? [];
    if (day) return month ? takePeriods(`${day} ${month}${year}`, now).periods : [];
    return takePeriods(WEEKDAYS.includes(date.toLowerCase()) ? date : `in ${date.toLowerCase()}`, now)
      .periods;
  });
  return spanning(starts, ends);
}

/** An end that has no year takes the nearest that suits the other. */
export function spanning(starts: Period[], ends: Period[]): Period[] {
  const pairs = starts.flatMap(({ start }) => ends.flatMap(({ end }) => (start < end ? { start, end } : [])));
  const isEndSurer = ends.length <= starts.length;
  return [...Map.groupBy(pairs, ({ start, end }) => (isEndSurer ? end : start)).values()].flatMap(
    (sharing) => minBy(sharing, ({ start, end }) => end - start) ?? [],
  );
}

function periodsOf(named: Groups, now: Date): Period[] {
  const said = (name: string): string => named[name]?.toLowerCase() ?? '';
  const number = (name: string): number | undefined => Number(said(name)) || undefined;
  if (said('named')) return [periodBefore(now, 'day', DAYS_BACK[said('named')] ?? 0)];
  if (said('season')) {
    const year = said('ofYear') ? now.getFullYear() - Number(said('ofYear') === 'last') : number('year');
    return seasonsOf(said('season'), said('which'), year, now);
  }
  if (said('weekday'))
    return [periodBefore(now, 'day', 1 + ((now.getDay() + 6 - WEEKDAYS.indexOf(said('weekday'))) % 7))];
  if (said('unit')) {
    const back =
      said('which') === 'this' ? 0 : (number('count') ?? Math.max(1, NUMBERS.indexOf(said('count')) + 1));
    const period = periodBefore(now, said('unit') as Unit, back);
    return [said('span') ? { ...period, end: +now } : period];
  }
  // Countries differ on whether the day or the month comes first.
  if (said('first'))
    return [
      ...periodsOn(now, number('year'), number('second'), number('first')),
      ...periodsOn(now, number('year'), number('first'), number('second')),
    ];
  const month = said('month') ? MONTHS.indexOf(said('month').slice(0, 3)) + 1 : number('monthNumber');
  return periodsOn(now, number('year'), month, number('day'));
}

/** The day, week, month or year that is so many before the one that a time is in. */
export function periodBefore(time: Date, unit: Unit, back: number): Period {
  const [year, month, day] = [time.getFullYear(), time.getMonth(), time.getDate()];
  const startOf = (offset: number): number =>
    +{
      day: new Date(year, month, day + offset),
      week: new Date(year, month, day - ((time.getDay() + 6) % 7) + 7 * offset),
      month: new Date(year, month + offset),
      year: new Date(year + offset, 0),
    }[unit];
  return { start: startOf(-back), end: startOf(1 - back) };
}

/** A year, a month (from 1) or a day, if there is one such. With no year, it is that of each recent one. */
export function periodsOn(now: Date, year?: number, month?: number, day?: number): Period[] {
  const years = year ? [year] : Array.from({ length: YEARS }, (_, back) => now.getFullYear() - back);
  const inMonth = (month ?? 1) - 1;
  return years
    .map((each) => new Date(each, inMonth, day ?? 1))
    .filter((date) => date.getMonth() === inMonth)
    .map((date) => periodBefore(date, day ? 'day' : month ? 'month' : 'year', 0));
}

const FORTNIGHT_MS = 14 * 86_400_000;

/** 1 for a chat within a period, fading over the weeks around it, since dates are misremembered. */
export function nearness(periods: Period[], started: number, updated: number): number {
  let gap = Number.POSITIVE_INFINITY;
  for (const { start, end } of periods) gap = Math.min(gap, Math.max(0, started + 1 - end, start - updated));
  return Math.exp(-gap / FORTNIGHT_MS);
}
