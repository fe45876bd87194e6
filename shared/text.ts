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
