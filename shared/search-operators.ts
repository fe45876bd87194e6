import type { SearchResult } from './search';

/** In the order of the index's columns. */
export const ROLES = ['user', 'assistant', 'tool', 'system'] as const;

/** The `agent` of a memory note's hit. `agent:memory` searches notes alone. */
export const NOTE_AGENT = 'memory';

export const OPERATORS = ['agent', 'project', 'tag', 'role', 'since', 'before', 'file', 'ran'] as const;
export type Operator = (typeof OPERATORS)[number];
export type Operators = Partial<Record<Operator, string>>;

/** An operator with its value, or else a quotation or a run of other characters, perhaps with a minus. */
const PIECE = new RegExp(
  String.raw`(?<name>${OPERATORS.join('|')}):(?:["“](?<quotedValue>[^"”]*)["”]?|(?<value>\S*))|(?<minus>-(?=[^\s\d-]))?(?:["“„](?<quoted>[^"“”]*)(?<closed>["“”])?|(?<plain>\S+))`,
  'gi',
);

export interface Piece {
  /** Where it is in the query. */
  start: number;
  end: number;
  text: string;
  operator?: Operator;
  isExcluded: boolean;
  quotes?: 'open' | 'closed';
}

/** Any text divides into pieces, so no query is a syntax error. */
export function piecesOf(query: string): Piece[] {
  return [...query.matchAll(PIECE)].map(({ 0: whole, index, groups = {} }) => ({
    start: index,
    end: index + whole.length,
    text: groups.quotedValue ?? groups.value ?? groups.quoted ?? groups.plain ?? '',
    operator: groups.name?.toLowerCase() as Operator | undefined,
    isExcluded: groups.minus !== undefined,
    quotes: groups.quoted === undefined ? undefined : groups.closed ? 'closed' : 'open',
  }));
}

export function operatorText(operator: string, value: string): string {
  return `${operator}:${/\s/.test(value) ? `"${value}"` : value}`;
}

export function queryOf(chips: Operators, text = ''): string {
  return [...Object.entries(chips).map(([operator, value]) => operatorText(operator, value)), text].join(' ');
}

/** Takes out the operators that have been typed to their end, which is a following space. */
export function takeOperators(query: string): { rest: string; operators: Operators } {
  const operators: Operators = {};
  let rest = query;
  for (const { operator, text, start, end } of piecesOf(query).reverse()) {
    if (!operator || !text || query[end] !== ' ') continue;
    operators[operator] ??= text;
    rest = rest.slice(0, start) + rest.slice(end + 1);
  }
  return { rest, operators };
}

/** How the hits differ from what was asked for, if they do. */
export function caveatOf({ hits, correction, isPartial }: SearchResult): string | undefined {
  // A query that was understood needs no apology for its words.
  if (hits[0]?.isByMeaning) return undefined;
  const notes = [
    correction && `Showing results for “${takeOperators(correction).rest.trim()}”.`,
    isPartial && 'Nothing has all of that, so these have part of it.',
  ];
  return notes.filter(Boolean).join(' ') || undefined;
}
