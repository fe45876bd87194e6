export function plural(count: number, noun: string): string {
  // By hand, since the first use of Intl adds a tenth to a search from the command line.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

/** 3140 as "3.1k". */
export function compactNumber(value: number): string {
  return value.toLocaleString('en', { notation: 'compact' }).replace('K', 'k');
}

/** Known by their words, since an error loses its code on the way from a worker. */
const OBSCURE_ERRORS: [RegExp, string][] = [
  [/^(ENOSPC|EDQUOT):|^database or disk is full/, 'The disk is full. Free some space on it.'],
  [/^EROFS:|^attempt to write a readonly/, 'The disk is read-only. Make it writable.'],
  [/^(EACCES|EPERM):/, 'Backscroll is not allowed to use a file or folder. Check its permissions.'],
  [/^Cannot convert object to primitive/, 'It has an object where text or a number should be.'],
];

export function errorMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const advice = OBSCURE_ERRORS.find(([pattern]) => pattern.test(message))?.[1];
  if (!advice) return message;
  // The name of a temporary file would tell the user nothing.
  const place = /'(.+?)([\\/]\.[\w-]+\.backscroll\.tmp)?'/.exec(message)?.[1];
  return place ? `${advice} (${place})` : advice;
}

/** With more decimals below a cent, where most prompts fall. */
export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.0001) return '<$0.0001';
  const maximumFractionDigits = amount < 0.01 ? 4 : 2;
  return amount.toLocaleString('en', { style: 'currency', currency: 'USD', maximumFractionDigits });
}

export const nameKey = (name: string): string => name.normalize().toLowerCase();

/** Whether two tags or projects are one, as "Work" and "work" are. */
export function isSameName(a: string, b: string): boolean {
  return nameKey(a) === nameKey(b);
}
