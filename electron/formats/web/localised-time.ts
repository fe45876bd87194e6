import { once, range } from 'es-toolkit';

const LOCALES = 'en de fr es pt it nl sv da nb fi pl cs ro hu tr ru uk el id hi he ca'.split(' ');

/** Hours east of UTC. One that is missing or ambiguous, such as IST, is taken for this machine's zone. */
// biome-ignore format: a table
const ZONES: Record<string, number> = {
  Z: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1, CET: 1, MEZ: 1, CEST: 2, MESZ: 2, EET: 2, EEST: 3, MSK: 3,
  WIB: 7, SGT: 8, HKT: 8, JST: 9, KST: 9, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13, BRT: -3, ART: -3,
  EDT: -4, EST: -5, CDT: -5, MDT: -6, MST: -7, PDT: -7, PST: -8,
};

const monthNumbers = once(() => {
  const names = LOCALES.toReversed().flatMap((locale) =>
    (['long', 'short'] as const).flatMap((month) => {
      const format = new Intl.DateTimeFormat(locale, { day: 'numeric', month });
      return range(12).map((number) => {
        const name = format.formatToParts(new Date(2020, number, 15)).find(({ type }) => type === 'month');
        return [name?.value.toLowerCase().replace('.', ''), number + 1] as const;
      });
    }),
  );
  return new Map(names);
});

/** A line that is a date and a time in any of Google's languages, as an ISO time. */
export function localisedTime(line: string): string | undefined {
  // Korean spells the clock out, and Chinese puts the zone before it.
  const text = line
    .trim()
    .replace(/시 (\d+)분 (\d+)초/, ':$1:$2')
    .replace(/((?:GMT|UTC)[-+][\d:]+) (.+)/, '$2 $1');
  const clock = text.length < 70 && /^(.*\d{4}.*?\D)(\d{1,2})[:.](\d\d?)(?:[:.](\d\d?))?(.*)$/.exec(text);
  if (!clock) return undefined;
  const [, date = '', hours, minutes, seconds = 0, after = ''] = clock;
  const numbers = date.match(/\d+/g)?.map(Number) ?? [];
  const year = numbers.find((number) => number > 999 && number <= 9999);
  const [first, second] = numbers.filter((number) => number <= 31);
  const words = date.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
  const named = second ? undefined : words.map((word) => monthNumbers().get(word)).find(Boolean);
  // Google spells the month out wherever it comes before the day and the year.
  const [month, day] = named ? [named, first] : numbers[0] === year ? [first, second] : [second, first];
  if (!year || !month || !day || month > 12) return undefined;

  const half = /\b([ap])\.?\s?m\b|(午前|上午|凌晨|오전)|午後|下午|晚上|오후/i.exec(date + after);
  const isMorning = half?.[1]?.toLowerCase() === 'a' || half?.[2];
  const hour = half ? (Number(hours) % 12) + (isMorning ? 0 : 12) : Number(hours);
  const fields = [year, month - 1, day, hour, Number(minutes), Number(seconds)] as const;
  const offset = offsetIn(after);
  return (
    offset === undefined ? new Date(...fields) : new Date(Date.UTC(...fields) - offset * 3_600_000)
  ).toISOString();
}

function offsetIn(zone: string): number | undefined {
  const [, sign, hours, minutes = 0] = /([-+−])(\d{1,2}):?(\d\d)?$/.exec(zone) ?? [];
  if (!sign) return ZONES[/[A-Z]+$/.exec(zone)?.[0] ?? ''];
  return (sign === '+' ? 1 : -1) * (Number(hours) + Number(minutes) / 60);
}
