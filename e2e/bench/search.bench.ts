// Import and search, beside qmd and the bare runtime.
import { cpSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from '../support/fixtures';
import { bin, checkout, type User } from '../support/user';
import type { CorpusChat } from './corpus';
import {
  adoptLibraryOf,
  adoptNewHome,
  chatsOf,
  MEDIUM,
  QMD,
  SIZES,
  writeExport,
  writeFolder,
} from './libraries';
import { connect } from './mcp';
import { backscroll, cost, count, medians, timeOf } from './measure';
import { queriesFor } from './queries';
import { compare, record } from './report';

/** The first queries of each kind only warm both servers up. */
const WARM_UP = 9;
const RUNS = 11;

const markdownOf = ({ title, history }: CorpusChat): string =>
  [`# ${title}`, ...history.map(({ role, content }) => `## ${role}\n\n${content}`)].join('\n\n');

/** The `backscroll` command's own script, with nothing behind it. */
function bareCommand(user: User): string[] {
  user.write('bare/package.json', { type: 'module' });
  user.write('bare/out/main/cli.js', '');
  const bare = join(user.folder, 'bare');
  symlinkSync(join(checkout, 'node_modules'), join(bare, 'node_modules'));
  cpSync(join(checkout, 'build'), join(bare, 'build'), { recursive: true });
  return [process.execPath, join(bare, relative(checkout, bin))];
}

async function overMcp(user: User, queries: Record<string, string[]>, withPeer: boolean) {
  const ours = await connect(user, backscroll('mcp'));
  const peer = withPeer ? await connect(user, [QMD, 'mcp']) : undefined;
  const ways = [(query: string) => ours.time('search_history', { query, limit: 10 })];
  if (peer)
    ways.push((query) =>
      peer.time('query', { searches: [{ type: 'lex', query }], limit: 10, rerank: false }),
    );
  for (const each of Object.values(queries)) await medians(each.slice(0, WARM_UP), ways);
  const times: [string, number[]][] = [];
  for (const [kind, each] of Object.entries(queries))
    times.push([kind, await medians(each.slice(WARM_UP), ways)]);
  await Promise.all([ours.close(), peer?.close()]);
  return times;
}

test('import and search', async ({ user }) => {
  const chats = [...chatsOf(MEDIUM)];
  const queries = queriesFor(chats);
  const folder = writeFolder(user, 'markdown', 'md', chats.map(markdownOf));
  const peer = QMD ? await cost(user, [QMD, 'collection', 'add', folder, '--name', 'chats']) : undefined;
  for (const [form, source] of Object.entries({
    'one file': writeExport(user, 'export.json', chats),
    [`${count(chats.length)} files`]: writeFolder(
      user,
      'files',
      'json',
      chats.map((chat) => JSON.stringify(chat)),
    ),
  })) {
    adoptNewHome(user, `from ${form}`);
    const { time, peak } = await cost(user, backscroll('import', source));
    const work = `Import and index ${count(MEDIUM)} messages from ${form}`;
    compare(work, time, 'ms', ['qmd', peer?.time], { atLeast: 2 });
    compare(`${work}: peak memory`, peak, 'MB', ['qmd', peer?.peak], { atMost: 1 });
  }

  for (const [kind, [ours, theirs]] of await overMcp(user, queries, Boolean(QMD))) {
    const atLeast = kind === 'rare word' ? 2 : 4;
    compare(`Search over MCP, ${count(MEDIUM)} messages: ${kind}`, ours, 'ms', ['qmd', theirs], { atLeast });
  }

  const bare = bareCommand(user);
  const ways = [
    (query: string) => timeOf(user, 'search', query, '--limit', '10', '--json'),
    async () => (await cost(user, bare)).time,
  ];
  if (QMD) ways.push(async (query) => (await cost(user, [QMD, 'search', query, '-n', '10', '--json'])).time);
  const [ours, runtime, theirs] = await medians(queries['two words'].slice(0, RUNS), ways);
  const work = `\`backscroll search\`, whole process, ${count(MEDIUM)} messages`;
  compare(work, ours, 'ms', ['bare runtime', runtime], { atMost: 1.3 });
  if (QMD) compare(work, ours, 'ms', ['qmd', theirs], { atLeast: 1 });

  for (const size of SIZES.filter((each) => each !== MEDIUM)) {
    await adoptLibraryOf(user, size);
    const times = (await overMcp(user, queries, false)).map(([, [time]]) => time);
    record(`Search over MCP, ${count(size)} messages: the slowest kind`, Math.max(...times), 'ms');
    const [time] = await medians(queries['two words'].slice(0, 5), ways.slice(0, 1));
    record(`\`backscroll search\`, whole process, ${count(size)} messages`, time, 'ms');
  }
});
