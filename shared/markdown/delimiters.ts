export const CLOSERS = { $: '$', $$: '$$', '\\(': '\\)', '\\[': '\\]' };
export type Opener = keyof typeof CLOSERS;

const TEX = /[\\^_={]/;
const ARITHMETIC = /[+<>*/(]/;
const PROSE = /\s\p{L}{2,}\s|\p{L}{3,}\s|\s\p{L}{3,}|\p{Script=Han}/u;

/**
 * Whether what stands between a pair of delimiters in running text is a formula. Dollars also mark prices
 * and shell variables, and `\[` also escapes a bracket. `next` is the character after the pair.
 */
export function isFormula(opener: Opener, inside: string, next: string): boolean {
  if (!inside.trim()) return false;
  if (opener === '\\(') return true;
  const isTex = TEX.test(inside);
  const isWordy = !isTex && PROSE.test(inside);
  if (opener === '\\[') return isTex || (ARITHMETIC.test(inside) && !isWordy);
  if (isWordy || next === '$' || /^[),;:]/.test(inside)) return false;
  if (opener === '$$') return true;

  const isPadded = /^\s/.test(inside);
  if (isPadded !== /\s$/.test(inside) || /[\d{]/.test(next) || /[(/:=]$|\d[-–,]$/.test(inside)) return false;
  if (/[a-z]/i.test(next)) return !isPadded && (inside.length === 1 || /[\\^]/.test(inside));
  return !isPadded || isTex || /^\s\p{L}\s$/u.test(inside);
}

/** The delimiter with which a line opens displayed maths that goes on below it. */
export function displayOpener(line: string): '$$' | '\\[' | undefined {
  const text = line.trim();
  const opener = text.slice(0, 2);
  if (opener !== '$$' && opener !== '\\[') return undefined;
  const rest = text.slice(2);
  return !rest || (TEX.test(rest) && !rest.includes(CLOSERS[opener])) ? opener : undefined;
}
