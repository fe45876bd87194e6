import { historyOf, scratchLibrary } from '../store/test-support';
import { search } from './search';

/** Chats by title: each is its messages' texts, or fields of a chat file with those as `texts`. */
export async function libraryOf(chats) {
  const scratch = await scratchLibrary();
  await scratch.importing(
    Object.entries(chats).map(([title, chat]) => {
      const { texts = [], ...fields } = Array.isArray(chat) ? { texts: chat } : chat;
      return { title, date: '2026-01-15T12:00:00Z', history: historyOf(...texts), ...fields };
    }),
  );
  const find = (query, filter = {}, limit = 10, order = undefined) =>
    search(scratch.library.index, query, filter, limit, order);
  return { ...scratch, find, titles: (...asked) => find(...asked).hits.map(({ title }) => title) };
}

export const marked = ({ snippet, snippetMarks }) => snippetMarks.map((mark) => snippet.slice(...mark));
