import { z } from 'zod';
import { caveatOf } from '#shared/search-operators';
import type { Library } from '../library/library';
import { reconcile } from '../library/reconcile';
import { projectWithin, visibilityOf } from '../memory/visibility';
import { redact, secretRanges } from '../redaction/redact';
import { parseMoment } from '../search/filter';
import { type FullHit, searchInFull } from '../search/search';
import { bestOffset, snippetOf } from '../search/snippet';
import { label, shortLine } from './bounded';

const DEEPEST = 500;
/** A secret that a snippet cuts through is known by what surrounds it, such as a private key's first line. */
const LONGEST_SECRET = 8192;
const AFTER = 1024;

export const searchInput = z.strictObject({
  query: z.string().describe('Words, "a phrase", -word, or a question. Empty lists the newest chats.'),
  limit: z.int().min(1).default(10).describe('A page holds at most 50.'),
  offset: z.int().min(0).max(DEEPEST).default(0).describe("The last page's next_offset."),
  agent: z.string().optional().describe('A source, such as chatgpt, claude, claude-code or codex.'),
  project: z.string().optional(),
  since: z.string().optional().describe('An age such as 12h, 7d or 3m, or a date such as 2027-01-31.'),
});

export async function searchHistory(
  library: Library,
  input: z.infer<typeof searchInput>,
  confinedTo?: string,
): Promise<object> {
  const { query, offset } = input;
  const end = offset + Math.min(input.limit, 50);
  const filter = {
    agent: input.agent || undefined,
    project: projectWithin(confinedTo, input.project),
    // To the minute, so that the next call can reuse the filter's work.
    since: input.since ? parseMoment(input.since, Date.now() - (Date.now() % 60_000)) : undefined,
    // Any note may hold a line that a model wrote. The brief has what the user did.
    notes: 'none' as const,
  };
  for (;;) {
    const { privateProjects, shows } = visibilityOf(library);
    const result = searchInFull(library.index, query, { ...filter, privateProjects }, end);
    if (result.problem) throw new Error(result.problem);
    const hits = result.hits.slice(offset).filter(shows);
    // An editor may have just marked one private, and the watcher takes a moment.
    if (await reconcile(library, { only: hits.flatMap(({ id }) => library.index.pathsOf(id)) })) continue;
    const caveat = caveatOf(result);
    return {
      results: await rowsOf(hits),
      total: result.total,
      next_offset: end < result.total && end <= DEEPEST ? end : undefined,
      note: caveat && (await redact(caveat)),
    };
  }
}

/** Nearly every hit holds no secret, and one look at them all is much quicker than one at each part. */
async function rowsOf(hits: FullHit[]): Promise<object[]> {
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

async function rowOf(hit: FullHit, at: number, isClean: boolean): Promise<object> {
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
