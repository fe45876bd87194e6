import { isUtf8 } from 'node:buffer';
import { isRecord } from '#shared/base/json';
import type { Finding } from '#shared/sync';
import { decoderFor } from '../../system/files';
import { hashOf } from '../../system/hash';
import { REDACTED, redact, secretRanges } from '../../system/redaction/redact';

/** Each secret, with the words that lead up to it. */
export type Secrets = Map<string, string>;

const ELLIPSIS = /(…|\.{3})$/;

export const findingId = (place: string, secret: string): string => hashOf(place, secret).slice(0, 12);

/** Sooner or later, the letters of an encoded image or signature spell the start of a key. */
const isEncoded = (text: string): boolean => text.length > 1000 && !/[^\w+/=-]/.test(text);

/** Every text in a value. One that stands under a name is given with it, since `"password"` is the only clue. */
export function textsIn(value: unknown, name = ''): string[] {
  if (typeof value === 'string') {
    if (isEncoded(value)) return [];
    return /key|secret|token|pass|credential/i.test(name) ? [`"${name}": "${value}"`] : unpacked(value);
  }
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item));
  return isRecord(value) ? Object.entries(value).flatMap(([key, item]) => textsIn(item, key)) : [];
}

/** Nothing for a file that is not text. */
export function plainText(bytes: Buffer): string | undefined {
  const decoder = decoderFor(bytes);
  return decoder.encoding !== 'utf-8' || isUtf8(bytes) || !bytes.includes(0)
    ? decoder.decode(bytes)
    : undefined;
}

export function textsOfFile(path: string, bytes: Buffer | undefined): string[] {
  const text = bytes && plainText(bytes);
  if (!text) return [];
  return path.endsWith('.jsonl') ? text.split('\n').flatMap(unpacked) : unpacked(text);
}

/** JSON's escapes would hide where a key begins, as in a tool's arguments. */
function unpacked(text: string): string[] {
  try {
    return /^\s*[[{]/.test(text) ? textsIn(JSON.parse(text)) : [text];
  } catch {
    return [text];
  }
}

export async function secretsIn(texts: Iterable<string>): Promise<Secrets> {
  const secrets: Secrets = new Map();
  for (const text of texts) {
    let readUpTo = 0;
    for (const [start, end] of await secretRanges(text)) {
      const lead = text.slice(Math.max(readUpTo, start - 40), start);
      secrets.set(text.slice(start, end), lead.slice(lead.lastIndexOf('\n') + 1));
      readUpTo = end;
    }
  }
  return secrets;
}

/** The secrets in `texts` that the remote's version does not hold already. Only what is new is scanned. */
export async function newSecrets(texts: string[], pushed: string[]): Promise<Secrets> {
  const known = new Set(pushed);
  const secrets = await secretsIn(new Set(texts.filter((text) => !known.has(text))));
  if (secrets.size > 0) for (const secret of (await secretsIn(known)).keys()) secrets.delete(secret);
  return secrets;
}

export async function findingsOf(place: string, label: string, secrets: Secrets): Promise<Finding[]> {
  if (secrets.size === 0) return [];
  const shown = await redact([...secrets.keys()].reduce(withoutInTitle, label));
  // What is left of a secret at the end of a title is not a second one.
  const isCutShort = (secret: string): boolean =>
    label.includes(secret) &&
    [...secrets.keys()].some((whole) => whole !== secret && whole.startsWith(secret.replace(ELLIPSIS, '')));
  return [...secrets]
    .filter(([secret]) => !isCutShort(secret))
    .map(([secret, lead]) => ({
      id: findingId(place, secret),
      place,
      label: shown,
      excerpt: `${lead}${secret.slice(0, Math.min(7, Math.floor(secret.length / 4)))}••••••`,
    }));
}

/** A title made from a prompt may break off in the middle of the secret. */
export function withoutInTitle(title: string, secret: string): string {
  const start = title.lastIndexOf(secret.slice(0, 4));
  const isCut = start >= 0 && secret.startsWith(title.slice(start).replace(ELLIPSIS, ''));
  return (isCut ? title.slice(0, start) + secret : title).replaceAll(secret, REDACTED);
}
