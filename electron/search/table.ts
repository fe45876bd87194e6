// The table's search. Whole sets are acted on, so unlike ranked search it never guesses: no correction, no
// part of a query and no likeness of meaning.
import { intersection, union } from 'es-toolkit';
import type { MonthCount, TableFilter, TablePage, TableView, Untidy } from '#shared/ipc/table';
import type { Preview } from '#shared/search';
import { catalogueOf } from '../store/index/catalogue';
import type { ChatIndex } from '../store/index/chat-index';
import { countChats } from '../store/index/list';
import { searchableText } from '../store/index/passages';
import { problemWith, scopeOf } from '../store/index/scope';
import { type Among, countByMonth, countUntidy, idsAt, rowsAt, sortedKeys } from '../store/index/table';
import { hashOf } from '../system/hash';
import { candidatesFor } from './candidates';
import { preview } from './preview';
import { parseQuery, type Query, type Term } from './query';
import { excerptOf } from './snippet';

const OPENING_MESSAGES = 12;
const OPENING_CHARACTERS = 700;

export type Marked<Filter> = Filter & Pick<Among, 'privateIds'>;

/** Without `keys`, every chat matches. */
interface Matching {
  keys?: number[];
  problem?: string;
}

function matching(index: ChatIndex, text: string): Matching {
  if (!text.trim()) return {};
  const query = parseQuery(text, { languages: catalogueOf(index).languages });
  const { terms, periods, excluded, operators } = query;
  const problem = query.problem ?? problemWith(operators);
  const asksSomething =
    terms.length + periods.length + excluded.length > 0 || Object.values(operators).some(Boolean);
  if (problem || !asksSomething) return { keys: [], problem };

  const scope = scopeOf(index, { notes: 'none' }, operators);
  const slotsOf = (part: Pick<Query, 'terms' | 'periods'>): number[] =>
    candidatesFor(scope, { ...query, ...part, isLoose: false, phrase: undefined }).slots;
  const holding = (all: Term[]): number[] =>
    slotsOf({ terms: all.map((term) => ({ ...term, isOptional: false })), periods: [] });
  const words = terms.filter(({ isOptional }) => !isOptional);
  const dates = terms.filter(({ isOptional, isFlag }) => isOptional && !isFlag);
  // A chat's slot is its key.
  if (periods.length === 0) return { keys: holding(words) };
  // A date is when a chat was active, or something that was said in it.
  const dated = union(slotsOf({ terms: [], periods }), dates.length > 0 ? holding(dates) : []);
  return { keys: intersection(holding(words), dated) };
}

interface Sorted extends Matching {
  asked: string;
  keys: number[];
}

/** Kept so that scrolling and selecting neither search nor sort again. */
const lastSorted = new WeakMap<ChatIndex, Sorted>();

function sorted(index: ChatIndex, view: Marked<TableView>): Sorted {
  // With the day, which "yesterday" and "since:7d" depend on.
  const asked = hashOf(JSON.stringify([index.version(), new Date().toDateString(), view]));
  const last = lastSorted.get(index);
  if (last?.asked === asked) return last;
  const { keys, problem } = matching(index, view.query);
  const next = {
    asked,
    problem,
    keys: sortedKeys(index, { ...view, keys }, view.sort, view.isDescending),
  };
  lastSorted.set(index, next);
  return next;
}

export function tablePage(
  index: ChatIndex,
  view: Marked<TableView>,
  offset: number,
  limit: number,
): TablePage {
  return index.snapshot(() => {
    const { keys, problem, asked } = sorted(index, view);
    const rows = rowsAt(index, keys.slice(offset, offset + limit));
    return { rows, total: keys.length, inPlace: countChats(index, {}), version: asked, problem };
  });
}

export function tableIds(
  index: ChatIndex,
  view: Marked<TableView>,
  offset: number,
  limit = Infinity,
): string[] {
  return index.snapshot(() => idsAt(index, sorted(index, view).keys.slice(offset, offset + limit)));
}

export function tableMonths(index: ChatIndex, filter: Marked<Omit<TableFilter, 'place'>>): MonthCount[] {
  return index.snapshot(() => countByMonth(index, { ...filter, keys: matching(index, filter.query).keys }));
}

export function tableUntidy(index: ChatIndex, query: string): Record<Untidy, number> {
  return index.snapshot(() => countUntidy(index, matching(index, query).keys));
}

export function tablePreview(index: ChatIndex, { query }: TableFilter, id: string, step: number): Preview {
  const found = query.trim() && preview(index, { id, message: null, query, step });
  if (found && found.matches > 0) return found;
  const messages = index.messages(id, 0, OPENING_MESSAGES).flatMap((message) => {
    const excerpt = excerptOf(searchableText(message), [], 0, 0, OPENING_CHARACTERS);
    return excerpt.text ? { id: message.id, role: message.role, isCurrent: false, ...excerpt } : [];
  });
  return { messages, position: 0, matches: 0 };
}
