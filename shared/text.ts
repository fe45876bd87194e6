export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** 3140 as "3.1k". */
export function compactNumber(value: number): string {
  return value.toLocaleString('en', { notation: 'compact' }).replace('K', 'k');
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** With more decimals below a cent, where most prompts fall. */
export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.0001) return '<$0.0001';
  const maximumFractionDigits = amount < 0.01 ? 4 : 2;
  return amount.toLocaleString('en', { style: 'currency', currency: 'USD', maximumFractionDigits });
}

/** Whether two tags or projects are one, as "Work" and "work" are. */
export function isSameName(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}
