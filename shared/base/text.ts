export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** 3140 as "3.1k". */
export function compactNumber(value: number): string {
  return value.toLocaleString('en', { notation: 'compact' }).replace('K', 'k');
}

/** With more decimals below a cent, where most prompts fall. */
export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.0001) return '<$0.0001';
  const maximumFractionDigits = amount < 0.01 ? 4 : 2;
  return amount.toLocaleString('en', { style: 'currency', currency: 'USD', maximumFractionDigits });
}

export const nameKey = (name: string): string => name.normalize().toLowerCase();

/** By way of capitals, which makes one of "ß" and "ss". Turkish "İ" would keep its dot as a mark. */
export const withoutCase = (text: string): string =>
  text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('i\u0307', 'i').normalize();

/** Whether two tags are one, as "Work" and "work" are. */
export function isSameName(a: string, b: string): boolean {
  return nameKey(a) === nameKey(b);
}

/** Transcripts are anyone's text: without this, one could move the cursor or retitle the terminal. */
export function inert(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

/** The time on this machine's clock, as ISO text with no offset. */
export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}
