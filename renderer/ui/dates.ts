const DAY_MS = 86_400_000;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const dayAndMonth = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' });
const fullDay = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', year: 'numeric' });
const weekday = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'short' });
const briefMoment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const monthAndYear = new Intl.DateTimeFormat(undefined, { month: 'long', year: 'numeric' });

export const clockTime = (time: string): string => clock.format(new Date(time));
export const dayAndTime = (time: string): string => moment.format(new Date(time));
export const dateAndTime = (time: string): string => briefMoment.format(new Date(time));
export const monthName = (time: string): string => monthAndYear.format(new Date(time));

/** One date, if they are on the same day. */
export const daysBetween = (first: string, last: string): string =>
  fullDay.formatRange(new Date(first), Math.max(Date.parse(first), Date.parse(last)));

/** In calendar days, which are not all 24 hours long. */
function daysAgo(time: string, now: Date): number {
  return Math.round((new Date(now).setHours(0, 0, 0, 0) - new Date(time).setHours(0, 0, 0, 0)) / DAY_MS);
}

export function dayName(time: string, now = new Date()): string {
  return ['Today', 'Yesterday'][daysAgo(time, now)] ?? weekday.format(new Date(time));
}

export function shortDate(time: string, now = new Date()): string {
  const date = new Date(time);
  if (daysAgo(time, now) === 0) return clock.format(date);
  return (date.getFullYear() === now.getFullYear() ? dayAndMonth : fullDay).format(date);
}
