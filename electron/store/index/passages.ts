import type { Chat, Message } from '#shared/chat/schema';
import { splitBranches } from '#shared/chat/tree';
import { isQuotation } from '#shared/chat/withheld';
import type { ShownMessage } from '#shared/chat-view';
import { messagesIn } from './body';
import type { ChatIndex } from './chat-index';

/** Most chats fit in one passage, which makes ranking fast; the bound keeps re-indexing a long one cheap. */
const PASSAGE_CHARACTERS = 32_000;
const MESSAGE_OVERHEAD = 100;

/** The words of a message that search covers. A quotation's are found in the chat that they came from. */
export function searchableText(message: ShownMessage): string {
  const { content, attachments } = message;
  if (isQuotation(message)) return '';
  if (!attachments) return content;
  const files = attachments.filter(({ excerpt }) => !excerpt);
  return [content, ...files.flatMap(({ name, text }) => (text ? [name, text] : [name]))].join('\n');
}

/**
 * The active branch and then the other messages, in runs of bounded size. There is always at least one.
 * Excluded messages share none with others, so that an agent's search can pass over them.
 */
export function passagesOf(chat: Chat, excluded: Set<string>): Message[][] {
  const { history, branches } = splitBranches(chat);
  const whole = cut([...history, ...branches], excluded);
  // Cut apart, or each new message would shift every passage of the other branches.
  if (whole.length === 1 || branches.length === 0) return whole;
  return [...cut(history, excluded), ...cut(branches, excluded)];
}

/** A note's paragraphs and list items stand in for messages. */
export function passagesOfNote(text: string): Message[][] {
  const blocks = text.split(/\n(?:[ \t]*\n|(?=[-*#]+ ))/).filter((block) => block.trim());
  return cut(blocks.map((content, at) => ({ id: `${at}`, parent: `${at - 1}`, role: 'system', content })));
}

/** The title is there in the one passage with which it is indexed. */
export function readPassage(index: ChatIndex, key: number): { title: string; messages: ShownMessage[] } {
  const row = index.get<{ title: string; body: Uint8Array }>(
    'SELECT title, body FROM bodies WHERE passage = ?',
    key,
  );
  return row ? { title: row.title, messages: messagesIn(row.body) } : { title: '', messages: [] };
}

function cut(messages: Message[], excluded = new Set<string>()): Message[][] {
  let current: Message[] = [];
  let size = 0;
  const passages = [current];
  for (const message of messages) {
    const length = (searchableText(message) || message.content).length + MESSAGE_OVERHEAD;
    const [first] = current;
    if (
      first &&
      (size + length > PASSAGE_CHARACTERS || excluded.has(first.id) !== excluded.has(message.id))
    ) {
      current = [];
      size = 0;
      passages.push(current);
    }
    current.push(message);
    size += length;
  }
  return passages;
}

/** The passages whose row in a full-text table matches an FTS5 query. */
export function passagesMatching(index: ChatIndex, table: 'words' | 'tallies', match: string): number[] {
  return index.columns(['rowid'], `${table} WHERE ${table} MATCH ?`, match)[0] ?? [];
}

/** Those of a chat, by its id, or of a note, by its path. */
export function passageKeysOf(index: ChatIndex, owner: string): number[] {
  const sql = `SELECT key FROM passages WHERE chat IN
    (SELECT key FROM chats WHERE id = ?1 UNION ALL SELECT key FROM notes WHERE path = ?1) ORDER BY first`;
  return index.all<{ key: number }>(sql, owner).map(({ key }) => key);
}

/** The first indexed word that does not sort before this one. */
export function firstWordFrom(index: ChatIndex, word: string): string | undefined {
  return index.get<{ term: string }>('SELECT term FROM vocabulary WHERE term >= ? LIMIT 1', word)?.term;
}
