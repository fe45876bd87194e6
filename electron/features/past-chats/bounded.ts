import { redact } from '../../system/redaction/redact';

const LONGEST_LABEL = 300;

/** At most `length` characters, counting the ellipsis. */
export function shortened(text: string, length: number): string {
  return text.length > length ? `${pageOf(text, 0, length - 1)}…` : text;
}

/** A title or a name, fit to hand out. Redacted first, as half a secret is not recognised. */
export async function label(text: string): Promise<string> {
  return shortLine(await redact(text));
}

export function shortLine(text: string): string {
  return shortened(text.replace(/\s+/g, ' ').trim(), LONGEST_LABEL);
}

/** Up to `length` characters from an offset, never ending in half of one. */
export function pageOf(text: string, offset: number, length: number): string {
  const page = text.slice(offset, offset + length);
  return offset + length < text.length ? page.replace(/[\ud800-\udbff]$/, '') : page;
}
