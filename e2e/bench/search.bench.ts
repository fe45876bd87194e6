// Import and search, beside the peers.
import { join } from 'node:path';
import { meanBy } from 'es-toolkit';
import { claude } from '../../electron/formats/agents/test-support';
import { expect, test } from '../support/fixtures';
import type { User } from '../support/user';
import type { CorpusChat } from './corpus';
import {
  adoptLibraryOf,
  adoptNewHome,
  chatsOf,
  LARGE,
  MEDIUM,
  SMALL,
  writeExport,
  writeSession,
} from './libraries';
import { connect } from './mcp';
import { backscroll, cost, count, medians, megabytesUnder } from './measure';
import { queriesFor, WARM_UP, wordsOf } from './queries';
import { compare, record, type Target } from './report';
import { OURS, PEERS, type Searcher } from './searchers';

const RUNS = 11;
const AT_SIZE = `${count(MEDIUM)} messages`;

type Queries = Record<string, string[]>;

function compareWithPeers(
  work: string,
  [ours, ...theirs]: number[],
  unit: string,
  targetFor: (peer: string) => Target | undefined,
): void {
  if (PEERS.length === 0) record(work, ours, unit);
  for (const [at, { name }] of PEERS.entries())
    compare(work, ours, unit, [name, theirs[at]], targetFor(name));
}

/** Leaves the user in the home that has the export. */
async function compareImports(user: User, chats: CorpusChat[]): Promise<void> {
  const [transcripts] = chats.map(({ date, history }, number) => {
    const lines = history.map(({ role, content }) => (role === 'user' ? claude.user : claude.reply)(content));
    return writeSession(user, number, date, lines);
  });
  const sources = {
    [`${count(chats.length)} Claude Code transcripts`]: transcripts,
    'one export': writeExport(user, 'export.json', chats),
  };
  const importing = async (command: string[]) => {
    // Nobody pays for flushing what was written before their turn.
    await cost(user, ['sync', '--file-system', user.folder]);
    return cost(user, command);
  };
  const theirs = [];
  for (const peer of PEERS) theirs.push(await importing(peer.importing(user, chats)));
  for (const [form, source] of Object.entries(sources)) {
    adoptNewHome(user, `from ${form}`);
    const ours = await importing(backscroll('import', source, '--json'));
    expect(JSON.parse(ours.output).added).toBe(chats.length);
    const work = `Import and index ${AT_SIZE} from ${form}`;
    const [times, peaks] = ['time', 'peak'].map((field) => [ours, ...theirs].map((each) => each[field]));
    compareWithPeers(work, times, 'ms', () => ({ atLeast: 2 }));
    compareWithPeers(`${work}: peak memory`, peaks, 'MB', () => undefined);
  }
  const [index, library] = ['cache', 'library'].map((name) =>
    megabytesUnder(user, join(user.env.BACKSCROLL_HOME, name)),
  );
  compare(`Index size, ${AT_SIZE}`, index, 'MB', ['the library', library], { atMost: 1 });
}

async function compareSearches(user: User, chats: CorpusChat[], queries: Queries): Promise<void> {
  const searchers = [OURS, ...PEERS];
  const answers = searchers.map((): { query: string; output: string }[] => []);
  const ways = (
    ask: (searcher: Searcher, query: string, at: number) => Promise<{ time: number; output: string }>,
  ) =>
    searchers.map((searcher, at) => async (query: string) => {
      const { time, output } = await ask(searcher, query, at);
      answers[at].push({ query, output });
      return time;
    });
  /** A quick answer counts only if it is an answer. Other forms of a rare word may crowd it out now and then. */
  function checkAnswers(work: string): void {
    const shares = searchers.map(({ hit }, at) =>
      meanBy(answers[at].splice(0), ({ query, output }) => {
        const found = [...output.matchAll(hit)].map(([, number]) => chats[Number(number)]);
        const texts = found.map(({ history }) => history.map(({ content }) => content.toLowerCase()).join());
        return texts.some((text) => wordsOf(query).every((word) => text.includes(word))) ? 100 : 0;
      }),
    );
    compareWithPeers(`${work}: answers with a chat that has the words`, shares, '%', () => undefined);
    expect(Math.min(...shares)).toBeGreaterThan(80);
  }

  const servers = await Promise.all(searchers.map(({ server }) => connect(user, server)));
  const calls = ways(({ tool }, query, at) => servers[at].call(...tool(query)));
  for (const each of Object.values(queries)) await medians(each.slice(0, WARM_UP), calls);
  for (const [kind, each] of Object.entries(queries)) {
    const times = await medians(each.slice(WARM_UP), calls);
    const atLeast = kind === 'rare word' ? 2 : 3;
    compareWithPeers(`Search over MCP, ${AT_SIZE}: ${kind}`, times, 'ms', () => ({ atLeast }));
  }
  await Promise.all(servers.map((server) => server.close()));
  checkAnswers('Search over MCP');

  const commands = ways(({ command }, query) => cost(user, command(query)));
  const times = await medians(queries['two words'].slice(0, RUNS), commands);
  // agentsview's command only asks its daemon, which is already running.
  compareWithPeers(`\`backscroll search\`, ${AT_SIZE}`, times, 'ms', (peer) =>
    peer === 'qmd' ? { atLeast: 1.5 } : undefined,
  );
  checkAnswers('`backscroll search`');
}

test('import and search', async ({ user }) => {
  user.env.DO_NOT_TRACK = '1';
  const chats = [...chatsOf(MEDIUM)];
  await compareImports(user, chats);
  try {
    for (const peer of PEERS) await peer.start?.(user);
    await compareSearches(user, chats, queriesFor(chats));
  } finally {
    for (const peer of PEERS) await peer.stop?.(user);
  }
});

test('search in the largest library', async ({ user }) => {
  const queries = queriesFor([...chatsOf(10_000)]);
  const homes = [await adoptLibraryOf(user, LARGE), await adoptLibraryOf(user, SMALL)];
  const against = (work: string, [large, small]: number[], target?: Target): void =>
    compare(`${work}, ${count(LARGE)} messages`, large, 'ms', [count(SMALL), small], target);

  const commands = homes.map((home) => async (query: string) => {
    user.env.BACKSCROLL_HOME = home;
    return (await cost(user, OURS.command(query))).time;
  });
  against('`backscroll search`', await medians(queries['two words'].slice(0, RUNS), commands), {
    atMost: 1.5,
  });

  const servers = [];
  for (const home of homes) {
    user.env.BACKSCROLL_HOME = home;
    servers.push(await connect(user, OURS.server));
  }
  const calls = servers.map((server) => (query: string) => server.time(...OURS.tool(query)));
  for (const [kind, each] of Object.entries(queries))
    against(`Search over MCP, ${kind}`, await medians(each, calls));
  await Promise.all(servers.map((server) => server.close()));
});
