// An earlier reader may have stored a conversation under another id than the one that it is read with now.
import { attempt, maxBy, meanBy, memoize, once, sumBy, uniq } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { LIST_AGENTS } from '../../formats/apps/message-lists';
import type { Misread, Reading } from '../../formats/reading/reader';
import { mergeChat } from '../../store/chats/merge';
import { isAsImported } from '../../store/chats/merge-messages';
import { listChats } from '../../store/index/list';
import { readDeletedRecord } from '../../store/library/deleted';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { changeChat } from '../../store/library/save';
import { deleteChats } from '../../store/trash/trash';
import { hashOf } from '../../system/hash';
import { REDACTED } from '../../system/redaction/redact';
import { accountsFor, isStale } from './mend';

/** The readers of these make a source id from the first prompt and its date. */
const MADE_UP_IDS = ['aider', 'gemini'];
const FORMER_LISTS = ['mistral', 'typingmind'];
/** Thousands of chats may share a title. */
const MOST_TRIED = 10;
/** The share of a chat's messages that a file must hold to be its source. An agent rewrites some as it goes on. */
const ENOUGH = 0.75;

const linesOf = (text: string): string[] => text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
/** By message. */
const importedLines = ({ messages }: Chat): string[][] =>
  messages.filter((each) => isAsImported(each) && each.content.trim()).map(({ content }) => linesOf(content));

const under = (id: string, reading: Reading): Reading => ({ ...reading, chat: { ...reading.chat, id } });

/** Where a source gives no id, one is made from text and dates, and moves when those are read differently. */
export class EarlierReadings {
  /** The chats from before this import, by title and by date. */
  private readonly rows = once(() => {
    const rows = listChats(this.library.index, {}, 0, -1);
    return { titled: Map.groupBy(rows, ({ title }) => title), dated: Map.groupBy(rows, ({ date }) => date) };
  });
  private readonly taken = new Set<string>();
  /** The ids of an agent's chats from sources with no ids, by their keys. */
  private readonly keyed = memoize((agent: string) => {
    const chats = listChats(this.library.index, { agent }, 0, -1).flatMap(({ id }) => {
      const [, chat] = attempt(() => loadChat(this.library, id)?.chat);
      return chat && !chat.source_id ? { id, key: keyOf(chat) } : [];
    });
    return Map.groupBy(chats, ({ key }) => key);
  });

  constructor(private readonly library: Library) {}

  /** The reading, under the id of the chat that an earlier reader made of the same conversation, if one did. */
  placed(reading: Reading): Reading {
    const { chat, isIdentified, omitted } = reading;
    const isStored = this.library.index.has(chat.id);
    if (isStored) this.taken.add(chat.id);
    const mayHaveMoved = !isIdentified || [...MADE_UP_IDS, ...FORMER_LISTS].includes(chat.agent);
    if (isStored || !omitted || !mayHaveMoved) return reading;
    const { titled, dated } = this.rows();
    // A list of messages that has since been given a reader has another title and date too.
    const lines = FORMER_LISTS.includes(chat.agent) ? importedLines(chat).flat() : [];
    const rows = [titled.get(chat.title), dated.get(chat.date), this.holding(LIST_AGENTS, lines)].flatMap(
      (each = []) => each.slice(0, MOST_TRIED),
    );
    for (const { id } of rows) {
      const stored = this.taken.has(id) ? undefined : loadChat(this.library, id)?.chat;
      if (!stored || !explainsNewId(reading, stored) || !accountsFor(reading, stored)) continue;
      this.taken.add(id);
      return under(id, reading);
    }
    return reading;
  }

  /** The ids of the chats that an earlier reader made of a file. They are known by their text. */
  async madeFrom({ takenFor, texts }: Misread): Promise<string[]> {
    if (takenFor.every((agent) => this.keyed(agent).size === 0)) return [];
    const lines = new Set<string>();
    for await (const text of texts()) for (const line of linesOf(text)) lines.add(line);
    return this.holding(takenFor, [...lines]).flatMap(({ id }) => {
      const chat = loadChat(this.library, id)?.chat;
      const said = chat && (chat.reader_version ?? 1) === 1 ? importedLines(chat) : [];
      return meanBy(said, (each) => meanBy(each, (line) => Number(lines.has(line)))) >= ENOUGH ? id : [];
    });
  }

  private holding(agents: string[], lines: string[]): { id: string }[] {
    return uniq(lines).flatMap((line) =>
      agents.flatMap((agent) => this.keyed(agent).get(hashOf(line)) ?? []),
    );
  }
}

/** The longest line of its opening, as the first may be a tag that every chat of its source has. */
function keyOf(chat: Chat): string {
  return hashOf(maxBy(importedLines(chat)[0] ?? [], ({ length }) => length) ?? '');
}

/** Without such a reason, two chats that are alike are two chats. */
function explainsNewId({ chat, isIdentified, omitted = [] }: Reading, stored: Chat): boolean {
  // It keeps the agent that it was first given, so this holds after it is mended too.
  if (FORMER_LISTS.includes(chat.agent) && LIST_AGENTS.includes(stored.agent)) return true;
  if (isIdentified !== Boolean(stored.source_id)) return false;
  if (!isStale(stored)) return false;
  // It was taken for plain text, before its format had a reader.
  if (stored.agent !== chat.agent) return stored.agent === 'text';
  if (LIST_AGENTS.includes(chat.agent) && omitted.length > 0) return true;
  if (redactionsIn(chat) > redactionsIn(stored)) return true;
  if (isIdentified) return stored.source_id === chat.source_id || (isTimed(chat) && !isTimed(stored));
  return chat.agent === 'gemini-cli' || stored.messages.some(({ replaces }) => replaces);
}

const redactionsIn = ({ messages }: Chat): number =>
  sumBy(messages, ({ content }) => content.split(REDACTED).length - 1);
const isTimed = ({ messages }: Chat): boolean => messages[0]?.time !== undefined;

/** Joins the chat that was made of a session's copy to that of the session. The index must be current. */
export async function withCopyJoined(library: Library, reading: Reading, copyId: string): Promise<Reading> {
  const { id, source_id } = reading.chat;
  const copy = loadChat(library, copyId)?.chat;
  const original = loadChat(library, id)?.chat;
  if (!copy) {
    const held = new Set(original?.messages.map((message) => message.id));
    const wasDeleted = readDeletedRecord(library, copyId)?.messages.some((each) => !held.has(each));
    return wasDeleted ? under(copyId, reading) : reading;
  }
  // Attached files are kept by their chat's id.
  const hasFiles = copy.messages.some(({ attachments }) => attachments?.length);
  if (hasFiles || (!original && readDeletedRecord(library, id))) return under(copyId, reading);
  const moved: Chat = { ...copy, id, source_id };
  await changeChat(library, { id, apply: (stored) => (stored ? mergeChat(stored, moved) : moved) });
  await deleteChats(library, [copyId]);
  return reading;
}
