// Keys and passwords in a server's address or arguments go to the keychain, and a stand-in takes their place.
import { coded } from '#shared/base/errors';
import type { ServerPlace } from '#shared/tool-servers';
import { patternRanges, type Range } from '../../../system/redaction/patterns';

const STAND_IN = /\[secret-\d+\]/g;
const SECRET_OPTION = /^--?[\w-]*(key|token|secret|pass|password|auth)$/i;
const PATH = /^([/~]|\.\.?[\\/]|\w:\\)/;
/** In each, the group is the secret. */
const IN_ADDRESS = [
  /:\/\/[^\s:/@]*:([^\s/?#]+)@/dg,
  /[?&][\w.-]*(?:key|token|secret|pass|password|auth|sig|signature)=([^&#\s]+)/dgi,
  // Hosted servers often have a token as one part of their path.
  /(?<=[^/]\/|=)(?=[\w-]*\d)([\w-]{20,}=*)/dg,
];

/** `secrets` has each value by its stand-in. */
export function conceal(given: ServerPlace): { place: ServerPlace; secrets: Record<string, string> } {
  const secrets: Record<string, string> = {};
  const place = mapWords(given, (word, previous) => {
    let concealed = '';
    let copiedUpTo = 0;
    for (const [start, end] of secretsIn(word, previous).sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
      if (start < copiedUpTo) continue;
      const standIn = `[secret-${Object.keys(secrets).length + 1}]`;
      secrets[standIn] = word.slice(start, end);
      concealed += word.slice(copiedUpTo, start) + standIn;
      copiedUpTo = end;
    }
    return concealed + word.slice(copiedUpTo);
  });
  return { place, secrets };
}

export function reveal(place: ServerPlace, secrets: Record<string, string>): ServerPlace {
  return mapWords(place, (word) =>
    word.replace(STAND_IN, (standIn) => {
      const secret = secrets[standIn];
      if (secret) return secret;
      throw coded('secretConcealed', { standIn });
    }),
  );
}

export const isStandIn = (name: string): boolean => name.replace(STAND_IN, '') === '';

function secretsIn(word: string, previous = ''): Range[] {
  if (word.includes('://'))
    return IN_ADDRESS.flatMap((shape) =>
      [...word.matchAll(shape)].map(({ indices }) => indices?.[1] as Range),
    );
  const [, option = previous, value = word] = /^(-[\w-]+)=(.*)$/s.exec(word) ?? [];
  const isNamed = SECRET_OPTION.test(option) && value && !value.startsWith('--') && !PATH.test(value);
  return isNamed ? [[word.length - value.length, word.length]] : [...patternRanges(word)];
}

function mapWords(place: ServerPlace, change: (word: string, previous?: string) => string): ServerPlace {
  if ('url' in place) return { url: change(place.url) };
  return { ...place, args: place.args.map((word, at) => change(word, place.args[at - 1])) };
}
