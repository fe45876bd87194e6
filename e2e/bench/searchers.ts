// Backscroll and its peers: how each is given the chats and asked, and which chats its answer names.
import { dirname } from 'node:path';
import type { User } from '../support/user';
import type { CorpusChat } from './corpus';
import { AGENTSVIEW, QMD, sessionId } from './libraries';
import { backscroll, cost } from './measure';
import { wordsOf } from './queries';

const LIMIT = 10;

export interface Searcher {
  name: string;
  server: string[];
  tool(query: string): [name: string, input: Record<string, unknown>];
  command(query: string): string[];
  /** Its group is the number of a chat that was found. */
  hit: RegExp;
}

export interface Peer extends Searcher {
  /** The command that indexes the chats, or their transcripts. */
  importing(user: User, chats: CorpusChat[]): string[];
  /** For a peer that answers from a background process. */
  start?(user: User): Promise<unknown>;
  stop?(user: User): Promise<unknown>;
}

export const OURS: Searcher = {
  name: 'Backscroll',
  server: backscroll('mcp'),
  tool: (query) => ['search_history', { query, limit: LIMIT }],
  command: (query) => backscroll('search', query, '--limit', `${LIMIT}`, '--json'),
  hit: /"title": ?"[^"]*?(\d+)"/g,
};

/** Both peers want every word of a query to be there, and would find nothing for a whole question. */
const keywords = (query: string): string => wordsOf(query).join(' ');
const SESSION_ID = /-8000-(\d{12})/g;

const markdownOf = ({ title, history }: CorpusChat): string =>
  [`# ${title}`, ...history.map(({ role, content }) => `## ${role}\n\n${content}`)].join('\n\n');

const qmd: Peer = {
  name: 'qmd',
  importing(user, chats) {
    const [first] = chats.map((chat, number) =>
      user.write(`markdown/${sessionId(number)}.md`, markdownOf(chat)),
    );
    return [QMD, 'collection', 'add', dirname(first), '--name', 'chats'];
  },
  server: [QMD, 'mcp'],
  tool: (query) => [
    'query',
    { searches: [{ type: 'lex', query: keywords(query) }], limit: LIMIT, rerank: false },
  ],
  command: (query) => [QMD, 'search', keywords(query), '-n', `${LIMIT}`, '--json'],
  hit: SESSION_ID,
};

const agentsview: Peer = {
  name: 'agentsview',
  importing: () => ['env', 'AGENTSVIEW_NO_DAEMON=1', AGENTSVIEW, 'sync'],
  // This starts its daemon, and returns when that has caught up.
  start: (user) => cost(user, [AGENTSVIEW, 'sync']),
  stop: (user) => cost(user, [AGENTSVIEW, 'daemon', 'stop']),
  server: [AGENTSVIEW, 'mcp'],
  tool: (query) => ['search_sessions', { query: keywords(query), limit: LIMIT }],
  command: (query) => [
    AGENTSVIEW,
    'session',
    'search',
    keywords(query),
    '--fts',
    '--limit',
    `${LIMIT}`,
    '--json',
  ],
  hit: SESSION_ID,
};

export const PEERS: Peer[] = [QMD && qmd, AGENTSVIEW && agentsview].filter(Boolean);
