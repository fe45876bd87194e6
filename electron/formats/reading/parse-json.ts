import { coded } from '#shared/base/errors';
import { DEEPEST_RECORD } from './limits';

export const tooDeepError = (): Error => coded('tooDeep', { limit: DEEPEST_RECORD });

/** `JSON.parse`, after a look at the nesting: that has no limit, and each level costs it far more than a byte. */
export function parseJson(json: string): unknown {
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = closingQuote(json, at);
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > DEEPEST_RECORD) throw tooDeepError();
  }
  return JSON.parse(json);
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}
