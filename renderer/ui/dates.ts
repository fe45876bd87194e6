const DAY_MS = 86_400_000;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const dayAndMonth = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' });
const fullDay = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', year: 'numeric' });
const longDay = new Intl.DateTimeFormat(undefined, { dateStyle: 'long' });

/** In calendar days, which are not all 24 hours long. */
function daysAgo(time: string, now: Date): number {
  return Math.round((new Date(now).setHours(0, 0, 0, 0) - new Date(time).setHours(0, 0, 0, 0)) / DAY_MS);
}

export function dayGroup(time: string, now = new Date()): string {
  const days = daysAgo(time, now);
  if (days <= 0) return 'Today';
  if (days === 1) return 'Yesterday';
  return days <= 7 ? 'Previous 7 days' : longDay.format(new Date(time));
}

export function shortDate(time: string, now = new Date()): string {
  const date = new Date(time);
  if (daysAgo(time, now) === 0) return clock.format(date);
  return (date.getFullYear() === now.getFullYear() ? dayAndMonth : fullDay).format(date);
}
