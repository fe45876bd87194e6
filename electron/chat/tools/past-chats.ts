// What a chat's model may see of the other chats. This runs on the reader thread.

import { messageLink } from '#shared/chat/message-link';
import { buildContext } from '#shared/context/build-context';
import type { Outline } from '#shared/context/outline';
import { fromJson } from '#shared/json';
import type { SearchHit } from '#shared/search';
import type { Library } from '../../library/library';
import { isPrivateChat } from '../../memory/privacy';
import { visibilityOf } from '../../memory/visibility';
import { search } from '../../search/search';
import { messageText } from '../compaction/transcript-text';
import type { Outcome } from './tool';

const MOST_HITS = 8;
const MOST_MESSAGES = 40;
/** For a title, and the line that says how to go on. */
const FRAME = 300;
const LONGEST_TITLE = 120;
const EXCERPT = 300;

export interface PastChatRequest {
  /** The chat that asks. It cannot find itself, which would bring back what is out of focus. */
  from: string;
  /** In characters. */
  longest: number;
}

export interface Reading {
  id: string;
  message?: string;
  offset?: number;
}

const redact = async (text: string): Promise<string> => (await import('../../redaction/redact')).redact(text);

export async function searchPastChats(
  library: Library,
  { from }: PastChatRequest,
  query: string,
): Promise<Outcome> {
  const { privateProjects, shows } = visibilityOf(library);
  const { hits, problem } = search(library.index, query, { notes: 'none', privateProjects }, MOST_HITS + 1);
  if (problem) throw new Error(problem);
  const found = hits.filter((hit) => hit.id !== from && shows(hit)).slice(0, MOST_HITS);
  if (found.length === 0) return { content: 'No past chat matches. Try fewer or other words.' };
  const rows = await Promise.all(
    found.map(async (hit) => ({
      id: hit.id,
      message: hit.message,
      title: await titleOf(hit.title),
      date: hit.updated.slice(0, 10),
      excerpt: await excerptOf(library, hit),
    })),
  );
  return {
    content: rows.map((row) => JSON.stringify(row)).join('\n'),
    sources: rows.map(({ id, message, title }) => ({ url: messageLink(id, message), title })),
  };
}

/** The hit's own snippet can hold part of a secret, which only its whole message gives away. */
async function excerptOf(
  { index }: Library,
  { id, message, snippet, snippetMarks }: SearchHit,
): Promise<string> {
  const view = index.view(id);
  const outline = view && fromJson(view).outline;
  const position = outline?.messages.findIndex((entry) => entry.id === message) ?? -1;
  const [whole] = position < 0 ? [] : index.messages(id, position, position + 1);
  if (!outline || !whole || excludedIn(outline)(position)) return '';
  const text = await redact(messageText(whole));
  const match = text.indexOf(snippet.slice(...(snippetMarks[0] ?? [0, 0])));
  const start = Math.max(0, match - EXCERPT / 3);
  return text.slice(start, start + EXCERPT).toWellFormed();
}

function excludedIn(outline: Outline): (position: number) => boolean {
  const spans = buildContext(outline).exchanges.filter(({ excluded }) => excluded);
  return (position) => spans.some(({ start, end }) => start <= position && position < end);
}

/** From a message on, as much as fits. Exchanges that the user excluded are left out. */
export async function readPastChat(
  library: Library,
  { from, longest }: PastChatRequest,
  { id, message, offset = 0 }: Reading,
): Promise<Outcome> {
  const view = id === from || isPrivateChat(library, id) ? undefined : library.index.view(id);
  if (!view) throw new Error('There is no such past chat. Use an id that a search gave.');
  const { head, outline } = fromJson(view);
  const start = message ? outline.messages.findIndex((entry) => entry.id === message) : 0;
  if (start < 0) throw new Error('That message is on another branch, or gone. Read the chat from its start.');
  const isExcluded = excludedIn(outline);
  const title = await titleOf(head.title);

  const lines = [`# ${title} (${head.updated.slice(0, 10)})`];
  const goOn = (place: Omit<Reading, 'id'>): number =>
    lines.push(`[There is more. To go on, read with ${JSON.stringify(place)}]`);
  let room = Math.max(FRAME, longest - FRAME);
  const page = library.index.messages(id, start, start + MOST_MESSAGES + 1);
  for (const [count, each] of page.entries()) {
    if (count === MOST_MESSAGES || room <= 0) {
      goOn({ message: each.id });
      break;
    }
    if (isExcluded(start + count)) continue;
    const skipped = count === 0 ? offset : 0;
    const text = (await redact(messageText(each))).slice(skipped);
    if (!text) continue;
    lines.push(`${each.role}: ${text.slice(0, room)}`);
    if (text.length > room) {
      goOn({ message: each.id, offset: skipped + room });
      break;
    }
    room -= text.length + each.role.length + 4;
  }
  return { content: lines.join('\n\n'), sources: [{ url: messageLink(id, page[0]?.id), title }] };
}

const titleOf = async (title: string): Promise<string> => (await redact(title)).slice(0, LONGEST_TITLE);
