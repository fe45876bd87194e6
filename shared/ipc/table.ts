import { z } from 'zod';
import { chatId } from '../chat/schema';
import type { Labels, Preview } from '../search';
import { count, takes } from './call';
import type { Page } from './library';
import type { ListedChat } from './organise';

const column = z.enum(['title', 'agent', 'project', 'date', 'updated', 'deleted', 'messages', 'cost']);
export type Column = z.infer<typeof column>;

const untidy = z.enum(['one-line', 'untitled', 'duplicate']);
/** What the table suggests tidying. */
export type Untidy = z.infer<typeof untidy>;

const subset = z.enum(['active', 'archived', 'pinned', 'private', ...untidy.options]);
export type Subset = z.infer<typeof subset>;

/** Which chats the table holds. */
const tableFilter = z.object({
  place: z.enum(['library', 'trash']),
  /** As for a search, operators included. */
  query: z.string(),
  only: subset.optional(),
  /** Chats that are on their way out of it. */
  without: z.array(chatId).optional(),
});
export type TableFilter = z.infer<typeof tableFilter>;

const tableView = tableFilter.extend({ sort: column, isDescending: z.boolean() });
export type TableView = z.infer<typeof tableView>;

export interface TableRow extends ListedChat {
  /** In US dollars, on every branch. */
  cost: number;
  /** When it was moved to the Trash. */
  deleted: string | null;
}

export interface TablePage extends Page<TableRow> {
  /** How many there are with no filter. */
  inPlace: number;
  /** Differs whenever the rows may. */
  version: string;
  /** Why the query could not be run. */
  problem?: string;
}

/** How many chats of a source were last active in a month, such as `2027-01`, by this machine's clock. */
export interface MonthCount {
  month: string;
  agent: string;
  chats: number;
}

export const tableCalls = {
  'table.page': takes(
    z.object({ view: tableView, offset: count, limit: count.max(1000) }),
  ).returns<TablePage>(),
  /** Without a limit, to the end of the table. */
  'table.ids': takes(z.object({ view: tableView, offset: count, limit: count.optional() })).returns<
    string[]
  >(),
  /** A chat's matches, or else its opening. `step` counts from the first match, and wraps around. */
  'table.preview': takes(z.object({ filter: tableFilter, id: chatId, step: z.int() })).returns<Preview>(),
  'table.labels': takes(tableFilter.pick({ place: true })).returns<Labels>(),
  'table.months': takes(tableFilter.omit({ place: true })).returns<MonthCount[]>(),
  'table.untidy': takes(z.object({ query: z.string() })).returns<Record<Untidy, number>>(),
};
