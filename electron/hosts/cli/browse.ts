import { coded } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import type { ChatFilter, SearchHit } from '#shared/search';
import { caveatOf } from '#shared/search-operators';
import { meaningCaveat, meaningFor } from '../../features/meaning/with-meaning';
import { search } from '../../search/search';
import { listChats } from '../../store/index/list';
import type { Library } from '../../store/library/library';
import { openLibrary } from './open-library';
import { printResult, rowLine, warn } from './output';

const SEARCH_LIMIT = 20;

export interface BrowseOptions extends ChatFilter {
  limit?: number;
  newest?: boolean;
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
  // Beside other arguments, it is more likely a mistyped option than part of the query.
  const unknown = words.length > 1 && words.find((word) => /^--\S+$/.test(word));
  if (unknown) throw coded('unknownOption', { unknown });
  const library = await openLibrary();
  const order = options.newest ? 'newest' : 'best';
  const query = words.join(' ');
  const meaning = options.newest ? {} : await meaningFor(library, query);
  const result = search(
    library.index,
    query,
    options,
    options.limit ?? SEARCH_LIMIT,
    order,
    meaning.likeness,
  );
  const { hits, total, problem } = result;
  if (problem) throw new Error(problem);
  for (const caveat of [caveatOf(result), await meaningCaveat(library, meaning)]) if (caveat) warn(caveat);
  const rows = hits.map(({ snippetMarks, titleMarks, note, isByMeaning, ...row }) => row);
  printResult(options, rows, () => hits.map(hitLines).join('\n'));
  if (total > rows.length) warn(`Showing ${rows.length} of ${plural(total, 'result')}. --limit shows more.`);
  if (total === 0 && !options.json) warn('Nothing found.');
  reportUnreadable(library);
}

function hitLines(hit: SearchHit): string {
  // A note has no id for other commands to take, so its path is given.
  const row = hit.note ? { ...hit, id: 'note    ', title: `${hit.title} (${hit.note})` } : hit;
  return `${rowLine(row)}\n          ${hit.snippet}`;
}

function reportUnreadable(library: Library): void {
  for (const { path, problem } of library.index.unreadableFiles())
    warn(`Unreadable, and left as it is: ${path}: ${problem}`);
}
