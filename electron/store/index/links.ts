// What each chat took from others, so that neither privacy nor erasing has to read the library to find out.
import { difference, union, uniq } from 'es-toolkit';
import { OWN_AGENT } from '#shared/chat/agents';
import type { Chat, ChatHead } from '#shared/chat/schema';
import { quotedChats } from '#shared/chat/withheld';
import type { ChatIndex } from './chat-index';

/**
 * A chat `quotes` another, or was made `from` it. The first release's forks do not name their origin, but
 * each `repeats` the message with which that `opens`.
 */
export type Link = [kind: 'quotes' | 'from' | 'opens' | 'repeats', target: string];

export const originsOf = ({ origins = [], summary_of }: ChatHead): string[] =>
  union(origins, summary_of ? [summary_of] : []);

export function linksOf(chat: Chat): Link[] {
  const origins = originsOf(chat);
  const links = uniq(chat.messages.flatMap(quotedChats)).map((id): Link => ['quotes', id]);
  for (const id of difference(origins, chat.freed_from ?? [])) links.push(['from', id]);
  for (const { id, parent, time = '' } of chat.messages) {
    if (parent !== null) continue;
    const isCopied =
      chat.agent === OWN_AGENT && origins.length === 0 && !(Date.parse(time) >= Date.parse(chat.date));
    links.push(['opens', `${id} ${time}`]);
    if (isCopied) links.push(['repeats', `${id} ${time}`]);
  }
  return links;
}

export function putLinks(index: ChatIndex, chat: number, links: Link[]): void {
  index.run('DELETE FROM links WHERE chat = ?', chat);
  for (const link of links) index.run('INSERT INTO links VALUES (?, ?, ?)', chat, ...link);
}

const DESCENT = `
  SELECT id, target AS origin FROM links CROSS JOIN chats ON key = chat WHERE links.kind = 'from' UNION ALL
  SELECT fork.id, older.id FROM links AS copy
    CROSS JOIN chats AS fork ON fork.key = copy.chat
    CROSS JOIN links AS first ON first.kind = 'opens' AND first.target = copy.target
    CROSS JOIN chats AS older ON older.key = first.chat
    WHERE copy.kind = 'repeats' AND older.date < fork.date`;

/** Each fork and summary, with each chat that it descends from. That one may be gone. */
export function descents(index: ChatIndex): { id: string; origin: string }[] {
  return index.all(DESCENT);
}

export function chatsQuoting(index: ChatIndex, id: string): string[] {
  const sql = `SELECT DISTINCT id FROM links CROSS JOIN chats ON key = chat
    WHERE links.kind = 'quotes' AND target IN (?1, substr(?1, 1, 8))`;
  return index.all<{ id: string }>(sql, id).map((row) => row.id);
}

export function holdsQuotations(index: ChatIndex, id: string): boolean {
  return !!index.get(
    "SELECT 1 FROM chats JOIN links ON chat = key WHERE id = ? AND links.kind = 'quotes'",
    id,
  );
}

export function holdsExcluded(index: ChatIndex, id: string): boolean {
  return !!index.get('SELECT 1 FROM chats JOIN passages ON chat = chats.key WHERE id = ? AND excluded', id);
}

export function excludedPassages(index: ChatIndex): number[] {
  return index.columns(['key'], 'passages WHERE excluded')[0] ?? [];
}
