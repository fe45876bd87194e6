// Search by meaning beside search by words, and embedding beside the same model run plainly.
import { expect, test } from '../support/fixtures';
import { adoptLibraryOf, chatsOf, embeddingTask, LARGE, MODELS, setSettings, writeExport } from './libraries';
import { connect } from './mcp';
import { count, medians, residentMemoryOf } from './measure';
import { queriesFor, WARM_UP } from './queries';
import { compare, record } from './report';
import { OURS } from './searchers';

const EMBEDDED = 200;
const SCALED_TO = 100_000;

test.skip(!MODELS, 'It needs --models.');

test('search by meaning', async ({ user }) => {
  await embeddingTask(user, 'fill', await adoptLibraryOf(user, LARGE));
  const servers = [await connect(user, OURS.server), await connect(user, OURS.server)];
  // A server reads the setting for each search, so only the first ever loads the vectors.
  const ways = servers.map((server, at) => async (query: string) => {
    setSettings(user, 'meaning', { enabled: at === 0 });
    const { time, output } = await server.call(...OURS.tool(query));
    expect(output).not.toMatch(/Only words were searched|Search by meaning covers/);
    return time;
  });
  const { 'two words': pairs, question } = queriesFor([...chatsOf(10_000)]);
  await medians([...pairs.slice(0, WARM_UP), ...question.slice(0, WARM_UP)], ways);
  for (const [kind, queries] of Object.entries({ 'two words': pairs, question })) {
    const [meaning, words] = await medians(queries.slice(WARM_UP), ways);
    const work = `Search by meaning over MCP, ${count(LARGE)} messages: ${kind}`;
    compare(work, meaning, 'ms', ['by words', words], { atMost: 3 });
  }
  const [withVectors, without] = servers.map(({ pid }) => residentMemoryOf(pid));
  record(`The vectors’ memory, ${count(LARGE)} messages`, withVectors - without, 'MB', { atMost: 150 });
  await Promise.all(servers.map((server) => server.close()));

  setSettings(user, 'meaning', { enabled: true });
  const { enabled, embedded, total } = await user.json('meaning', 'status');
  expect({ enabled, embedded }).toEqual({ enabled: true, embedded: total });
});

test('embedding', async ({ user }) => {
  const times = JSON.parse(
    await embeddingTask(user, 'time', writeExport(user, 'chats.json', chatsOf(EMBEDDED))),
  );
  const [ours, plain] = times.map((time: number) => (time * SCALED_TO) / EMBEDDED / 60_000);
  compare(
    `Embed ${count(SCALED_TO)} messages, scaled from ${EMBEDDED}`,
    ours,
    'min',
    ['run plainly', plain],
    {
      atLeast: 2,
    },
  );
});
