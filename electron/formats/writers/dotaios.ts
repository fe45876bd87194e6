import { omitBy } from 'es-toolkit';
import { asText } from '#shared/base/json';
import type { Chat, Message } from '#shared/chat/schema';
import { hashOf } from '../../system/hash';
import { shieldMarkers } from '../terminal/dotaios-turns';
import { messagesOf, paragraphs } from './parts';

/** A line of `index.jsonl`. DotAIOS lists and searches only the sessions that have one. */
export interface SessionRow {
  session_id: string;
  agent: string;
  captured_at: string;
  source_type: string;
  project?: string;
  turns: number;
  title: string;
  /** Relative to the DotAIOS folder. */
  path: string;
  content_hash: string;
}

/** What names a chat's session. It stays the same while the chat grows. */
export function sessionName(
  chat: Chat,
  copy = 1,
): Pick<SessionRow, 'session_id' | 'agent' | 'captured_at' | 'path'> {
  const session_id = (copy > 1 ? hashOf(chat.id, String(copy)) : chat.id).slice(0, 8);
  const agent = (asText(chat.extra?.source_agent) ?? chat.agent).replace(/[^a-z0-9]+/gi, '-').slice(0, 40);
  const captured_at = new Date(chat.date).toISOString();
  const time = captured_at.slice(0, 19).replaceAll(':', '-');
  const path = `memory/sessions/${time.slice(0, 10)}/${time}_${agent}_${session_id.slice(0, 6)}.md`;
  return { session_id, agent, captured_at, path };
}

/** A chat as a DotAIOS session: the file's text, and its row for the index. */
export function sessionOf(chat: Chat, copy = 1): { text: string; row: SessionRow } {
  const { path, ...name } = sessionName(chat, copy);
  const isSummary = chat.kind === 'summary';
  const said = messagesOf(chat).filter(({ role }) => role !== 'tool');
  const turns = isSummary ? [] : said.filter((message) => textOf(message));
  const body = isSummary ? `${paragraphs(said.map(textOf))}\n` : turns.map(turn).join('\n');
  const fields = {
    ...name,
    source_type: isSummary ? 'save-session' : 'import',
    project: oneLine(chat.project ?? '') || undefined,
    turns: turns.length,
    title: oneLine(chat.title),
  };
  const front = Object.entries(omitBy({ ...fields, schema: 1 }, (value) => value === undefined)).map(
    ([key, value]) => `${key}: ${key === 'title' ? quoted(String(value)) : plain(String(value))}\n`,
  );
  return {
    text: `---\n${front.join('')}---\n\n${body}`,
    row: { ...fields, path, content_hash: hashOf(body) },
  };
}

function textOf({ content, attachments = [], images = [] }: Message): string {
  const names = [...attachments.map(({ name }) => name), ...images.map(() => 'image')];
  return paragraphs([content.trim() && content, ...names.map((name) => `[Attached: ${name}]`)]);
}

function turn(message: Message): string {
  const time = message.time ? ` · ${new Date(message.time).toISOString().slice(11, 16)}` : '';
  return `**${message.role}${time}**\n\n${shieldMarkers(textOf(message))}\n`;
}

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** DotAIOS leaves values unquoted, which is safe only while they cannot be taken for YAML's own syntax. */
const plain = (text: string): string => (/^[^\p{L}\d]|: | #|:$/u.test(text) ? quoted(text) : text);
