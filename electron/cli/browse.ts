import type { ChatFilter } from '#shared/search';
import { plural } from '#shared/text';
import type { Library } from '../library/library';
import { listChats } from '../search/list';
import { search } from '../search/search';
import { openLibrary } from './open-library';
import { printResult, rowLine, warn } from './output';

const SEARCH_LIMIT = 20;

export interface BrowseOptions extends ChatFilter {
  limit?: number;
  json?: boolean;
}

export async function listCommand(options: BrowseOptions): Promise<void> {
  const library = await openLibrary();
  const rows = listChats(library.index, options, 0, options.limit ?? -1);
  printResult(options, rows, () => rows.map(rowLine).join('\n'));
  if (rows.length === 0 && !options.json) warn('No chats.');
  reportUnreadable(library);
}

export async function searchCommand(words: string[], options: BrowseOptions): Promise<void> {
  const library = await openLibrary();
  const { hits, total } = search(library.index, words.join(' '), options, options.limit ?? SEARCH_LIMIT);
  const rows = hits.map(({ snippetMarks, titleMarks, ...row }) => row);
  printResult(options, rows, () => rows.map((row) => `${rowLine(row)}\n          ${row.snippet}`).join('\n'));
  if (total > rows.length) warn(`Showing ${rows.length} of ${plural(total, 'chat')}. --limit shows more.`);
  if (total === 0 && !options.json) warn('Nothing found.');
  reportUnreadable(library);
}

function reportUnreadable(library: Library): void {
  for (const { path, problem } of library.index.unreadableFiles())
    warn(`Unreadable, and left as it is: ${path}: ${problem}`);
}
