// The dates that people put in questions: "in March", "on 3 May 2023", "last week", "two days ago".

/** Local time, from `start` up to `end`, in milliseconds. */
export interface Period {
  start: number;
  end: number;
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const NUMBERS = 'a two three four five six seven eight nine ten'.split(' ');
/** How far back a date without a year is looked for. */
const YEARS = 10;

const MONTH =
  '(?<month>january|february|march|april|may|june|july|august|september|october|november|december|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec))';
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const UNIT = '(?<unit>day|week|month|year)';
const LEAD = '(?:in|on|of|during|from|since|around|before|after|between|and|last|early|late|mid)[ -]';

const FORMS = [
  String.raw`${LEAD}${YEAR}-(?<monthNumber>\d\d)(?:-(?<day>\d\d))?`,
  `${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
  `${MONTH} ${DAY}(?:(?:, ?| )${YEAR})?`,
  `${MONTH},? (?:of )?${YEAR}`,
  `${LEAD}${MONTH}`,
  `${LEAD}${YEAR}`,
  '(?<named>today|yesterday)',
  `(?<which>this|last) ${UNIT}`,
  String.raw`(?<count>\d{1,3}|${NUMBERS.join('|')}) ${UNIT}s? ago`,
  `(?:on|last) (?<weekday>${WEEKDAYS.join('|')})`,
].map((form) => new RegExp(String.raw`(?<![^\s(])${form}(?![^\s?.,;:!)])`, 'gi'));

/** The periods that a text names, how it names them, and the text with spaces in their place. */
export function takePeriods(text: string, now: Date): { periods: Period[]; names: string[]; rest: string } {
  const periods: Period[] = [];
  const names: string[] = [];
  let rest = text;
  for (const form of FORMS) {
    rest = rest.replace(form, (whole: string, ...details) => {
      periods.push(...periodsOf(details.at(-1), now));
      names.push(whole.replace(new RegExp(`^(?!last)${LEAD}`, 'i'), ''));
      return ' '.repeat(whole.length);
    });
  }
  return { periods, names, rest };
}

function periodsOf(named: Record<string, string | undefined>, now: Date): Period[] {
  const said = (name: string): string => named[name]?.toLowerCase() ?? '';
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  if (said('named')) return [days(year, month, day - (said('named') === 'today' ? 0 : 1), 1)];
  if (said('weekday'))
    return [days(year, month, day - 1 - ((now.getDay() + 6 - WEEKDAYS.indexOf(said('weekday'))) % 7), 1)];
  if (said('unit')) {
    const back = said('which') === 'last' ? 1 : Number(said('count')) || NUMBERS.indexOf(said('count')) + 1;
    if (said('unit') === 'day') return [days(year, month, day - back, 1)];
    if (said('unit') === 'week') return [days(year, month, day - ((now.getDay() + 6) % 7) - 7 * back, 7)];
    return [said('unit') === 'month' ? months(year, month - back, 1) : months(year - back, 0, 12)];
  }
  const years = said('year')
    ? [Number(said('year'))]
    : Array.from({ length: YEARS }, (_, back) => year - back);
  const inMonth = said('month') ? MONTHS.indexOf(said('month').slice(0, 3)) : Number(said('monthNumber')) - 1;
  return years.map((each) => {
    if (said('day')) return days(each, inMonth, Number(said('day')), 1);
    return inMonth < 0 ? months(each, 0, 12) : months(each, inMonth, 1);
  });
}

function days(year: number, month: number, day: number, count: number): Period {
  return { start: +new Date(year, month, day), end: +new Date(year, month, day + count) };
}

function months(year: number, month: number, count: number): Period {
  return { start: +new Date(year, month), end: +new Date(year, month + count) };
}

const FORTNIGHT_MS = 14 * 86_400_000;

/** 1 for a chat within a period, fading over the weeks around it: dates are misremembered, and talked of later. */
export function nearness(periods: Period[], started: number, updated: number): number {
  let gap = Number.POSITIVE_INFINITY;
  for (const { start, end } of periods)
    gap = Math.min(gap, Math.max(0, started - end, (start - updated) * 2));
  return Math.exp(-gap / FORTNIGHT_MS);
}
