import { z } from 'zod';
import { activePath } from '#shared/chat/tree';
import type { ChatRow, ShownMessage } from '#shared/chat-view';
import type { SearchHit } from '#shared/search';
import { caveatOf } from '#shared/search-operators';
import type { FullHit } from '../../search/ranking';
import { searchInFull } from '../../search/search';
import { bestOffset, snippetOf } from '../../search/snippet';
import { messagesAt } from '../../store/index/catalogue';
import type { ChatIndex } from '../../store/index/chat-index';
import { parseMoment } from '../../store/index/filter';
import { holdsExcluded } from '../../store/index/links';
import { passageKeysOf, searchableText } from '../../store/index/passages';
import type { Library } from '../../store/library/library';
import { reconcile } from '../../store/library/reconcile';
import { projectWithin, titleWithoutSecrets, visibilityOf } from '../../store/privacy/visibility';
import { redact, secretRanges } from '../../system/redaction/redact';
import { meaningCaveat, meaningFor } from '../meaning/with-meaning';
import { label, shortLine } from './bounded';
import { visibleChat } from './read-chat';

const DEEPEST = 500;
/** Enough to hold the prompt that a title was made from. */
const OPENING_MESSAGES = 6;
/** A secret that a snippet cuts through is known by what surrounds it, such as a private key's first line. */
const LONGEST_SECRET = 8192;
const AFTER = 1024;

export const searchInput = z.strictObject({
  query: z
    .string()
    .describe(
      'Words, "a phrase", -word, or a question. file:PATH and ran:"COMMAND" find what coding agents did, and why. Empty lists the newest chats.',
    ),
  limit: z.int().min(1).default(10).describe('A page holds at most 50.'),
  offset: z.int().min(0).max(DEEPEST).default(0).describe("The last page's next_offset."),
  agent: z.string().optional().describe('A source, such as chatgpt, claude, claude-code or codex.'),
  project: z.string().optional(),
  since: z.string().optional().describe('An age such as 12h, 7d or 3m, or a date such as 2027-01-31.'),
});

type Row = Omit<SearchHit, 'note' | 'snippetMarks' | 'titleMarks' | 'isByMeaning'>;

export async function searchHistory(
  library: Library,
  input: z.infer<typeof searchInput>,
  confinedTo?: string,
): Promise<{ results: Row[]; total: number; next_offset?: number; note?: string }> {
  const { query, offset } = input;
  const end = offset + Math.min(input.limit, 50);
  const filter = {
    agent: input.agent || undefined,
    project: projectWithin(library, confinedTo, input.project),
    // To the minute, so that the next call can reuse the filter's work.
    since: input.since ? parseMoment(input.since, Date.now() - (Date.now() % 60_000)) : undefined,
  };
  for (;;) {
    const meaning = await meaningFor(library, query);
    const visibility = visibilityOf(library);
    const result = searchInFull(
      library.index,
      query,
      { ...filter, ...visibility.filter() },
      end,
      'best',
      meaning.likeness,
    );
    if (result.problem) throw new Error(result.problem);
    const hits = result.hits.slice(offset);
    // An editor may have just marked one private, and the watcher takes a moment.
    if (await reconcile(library, { only: hits.flatMap(({ id }) => library.index.pathsOf(id)) })) continue;
    const caveat =
      [caveatOf(result), await meaningCaveat(library, meaning)].filter(Boolean).join(' ') || undefined;
    const seen = await Promise.all(library.index.snapshot(() => hits.map((hit) => seenHit(library, hit))));
    return {
      results: await rowsOf(seen.flat()),
      total: result.total,
      next_offset: end < result.total && end <= DEEPEST ? end : undefined,
      note: caveat && (await redact(caveat)),
    };
  }
}

/** Excluded words match nothing, but they may be in a title, or open a chat that a filter alone has found. */
async function seenHit(library: Library, hit: FullHit): Promise<FullHit | []> {
  if (!holdsExcluded(library.index, hit.id)) return { ...hit, title: await indexedTitle(library, hit) };
  const chat = visibleChat(library, hit.id);
  if (!chat) return [];
  const title = await titleWithoutSecrets(chat);
  const shown = activePath(chat).filter(({ excluded }) => !excluded);
  const row = { ...hit, title, messages: shown.length };
  if (chat.messages.some(({ id, excluded }) => id === hit.message && !excluded)) return row;
  const text = shown[0] ? searchableText(shown[0]) : '';
  return {
    ...row,
    message: shown[0]?.id ?? null,
    source: { text, marks: [] },
    snippet: snippetOf(text, []).text,
  };
}

/** Of a chat that an agent may see. */
export function seenTitle(library: Library, { id, title }: Pick<ChatRow, 'id' | 'title'>): Promise<string> {
  if (!holdsExcluded(library.index, id)) return indexedTitle(library, { id, title });
  return titleWithoutSecrets(visibleChat(library, id) ?? { title: '', messages: [] });
}

const indexedTitle = ({ index }: Library, { id, title }: Pick<ChatRow, 'id' | 'title'>): Promise<string> =>
  titleWithoutSecrets({ title, messages: openingOf(index, id) });

function openingOf(index: ChatIndex, id: string): ShownMessage[] {
  const [first, ...others] = passageKeysOf(index, id);
  const messages = first ? messagesAt(index, first) : [];
  return others.length > 0 && messages.length < OPENING_MESSAGES
    ? index.messages(id, 0, OPENING_MESSAGES)
    : messages.slice(0, OPENING_MESSAGES);
}

/** Nearly every hit holds no secret, and one look at them all is much quicker than one at each part. */
async function rowsOf(hits: FullHit[]): Promise<Row[]> {
  let whole = '';
  const placed = hits.map((hit) => {
    const { title, agent, project, source } = hit;
    const at = bestOffset(source.text, source.marks);
    const from = whole.length;
    whole += [title, agent, project, around(source.text, at), ''].join('\n');
    return { hit, at, from, to: whole.length };
  });
  const secrets = await secretRanges(whole);
  return Promise.all(
    placed.map(({ hit, at, from, to }) =>
      rowOf(hit, at, !secrets.some(([start, end]) => start < to && end > from)),
    ),
  );
}

/** From the paragraph's start, where a table has its headings, to the end of a word, which may be a token. */
function around(text: string, at: number): string {
  const rest = /^\S*/.exec(text.slice(at + AFTER, at + AFTER + LONGEST_SECRET))?.[0];
  const start = Math.min(at - LONGEST_SECRET, text.lastIndexOf('\n\n', at));
  return text.slice(Math.max(0, start), at + AFTER) + rest;
}

async function rowOf(hit: FullHit, at: number, isClean: boolean): Promise<Row> {
  const { id, title, date, updated, agent, project, messages, message, snippet, source } = hit;
  const shown = isClean ? shortLine : label;
  return {
    id,
    title: await shown(title),
    date,
    updated,
    agent: await shown(agent),
    project: project && (await shown(project)),
    messages,
    message,
    snippet: isClean ? snippet : await redactedSnippet(source, at),
  };
}

async function redactedSnippet({ text, marks }: FullHit['source'], at: number): Promise<string> {
  const redacted = await redact(text);
  const word = text.slice(at, marks.find(([start]) => start === at)?.[1] ?? at);
  const nearby = redacted.lastIndexOf(word, at);
  const start = nearby < 0 ? redacted.indexOf(word) : nearby;
  return snippetOf(redacted, start < 0 ? [] : [[start, start + word.length]]).text;
}
