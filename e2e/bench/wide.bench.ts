// Inputs of other shapes than the corpus has, through the command line, MCP and the window.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, cpSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { range } from 'es-toolkit';
import { claude, jsonl } from '../../electron/formats/agents/test-support';
import { chatList, transcript } from '../support/actions';
import { test } from '../support/fixtures';
import type { User } from '../support/user';
import { seededRandom } from './corpus';
import { PATIENCE_MS, toShow } from './frames';
import { adoptNewHome, chatsOf, MEDIUM, textsOf, writeExport } from './libraries';
import { connect } from './mcp';
import { backscroll, count, timed, timeOf } from './measure';
import { compare, record } from './report';

const AT_ONCE = { atMost: 100 };

const chat = (title: string, ...history: object[]) => ({ title, date: '2026-06-01T09:00:00Z', history });
const said = (content: string, more = {}) => ({ role: 'user', content, ...more });

/** Words of two characters, the common ones far more often. */
function chinese(random: () => number, words: number): string {
  const word = (rank: number): string =>
    String.fromCharCode(0x4e00 + (rank % 3000), 0x4e00 + ((rank * 7) % 2999));
  return range(words)
    .map((at) => word(Math.floor(20_000 ** random())) + (at % 6 === 5 ? '，' : ''))
    .join('');
}

/** A PNG of noise, which does not compress, in base64. */
function picture(side: number): string {
  const number = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const part = (type: string, data: Buffer): Buffer[] => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [number(data.length), body, number(crc32(body))];
  };
  const rows = range(side).map(() => randomBytes(side + 1).fill(0, 0, 1));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...part('IHDR', Buffer.concat([number(side), number(side), Buffer.from([8, 0, 0, 0, 0])])),
    ...part('IDAT', deflateSync(Buffer.concat(rows), { level: 0 })),
    ...part('IEND', Buffer.alloc(0)),
  ]).toString('base64');
}

const SHAPES: Record<string, () => { chats: object[]; query: string }> = {
  'One message of 6 MB': () => ({
    chats: [chat('Shape', said(textsOf(10_000).join('\n')))],
    query: 'function',
  }),
  '50,000 tiny chats': () => ({
    chats: range(50_000).map((number) => chat(`Shape ${number}`, said(`A note about item ${number}`))),
    query: 'note item',
  }),
  '20,000 Chinese messages': () => {
    const random = seededRandom(5);
    const messages = () => range(20).map(() => said(chinese(random, 100)));
    return {
      chats: range(1000).map((number) => chat(`Shape ${number}`, ...messages())),
      query: chinese(() => 0.1, 1),
    };
  },
  '200 pictures of 250 kB in 10 chats': () => {
    const shown = () =>
      said('A picture', { images: [{ data: picture(500), media_type: 'image/png', is_url: false }] });
    return {
      chats: range(10).map((number) => chat(`Shape ${number}`, ...range(20).map(shown))),
      query: 'picture',
    };
  },
};

for (const [shape, make] of Object.entries(SHAPES)) {
  test(shape, async ({ user }) => {
    const { chats, query } = make();
    record(`${shape}: import`, await timeOf(user, 'import', writeExport(user, 'chats.json', chats)), 'ms');
    record(`${shape}: \`backscroll search\``, await timeOf(user, 'search', query), 'ms');
    const server = await connect(user, backscroll('mcp'));
    for (const warmUp of ['shape', 'other']) await server.time('search_history', { query: warmUp });
    record(`${shape}: search over MCP`, await server.time('search_history', { query }), 'ms');
    await server.close();
    const { page } = await user.launch();
    const row = chatList(page).getByRole('button', { name: 'Shape' }).first();
    await row.waitFor();
    const open = () => row.click().then(() => transcript(page).getByRole('article').last().waitFor());
    record(`${shape}: open in the window`, await timed(open), 'ms');
  });
}

/** The least that a change to each file takes: read, write, flush and rename, many at once. */
async function timeRewriting(user: User, original: string): Promise<number> {
  const folder = join(user.folder, 'rewritten');
  cpSync(original, folder, { recursive: true });
  execFileSync('sync', ['--file-system', folder]);
  const paths = user.filesUnder(folder);
  const rewrite = async (): Promise<void> => {
    for (let path = paths.pop(); path; path = paths.pop()) {
      await writeFile(`${path}.new`, await readFile(path), { flush: true });
      await rename(`${path}.new`, path);
    }
  };
  return timed(async () => {
    await Promise.all(range(16).map(rewrite));
    execFileSync('sync', [folder]);
  });
}

test('bulk changes', async ({ user }) => {
  const home = adoptNewHome(user, 'home');
  const { added } = await user.json('import', writeExport(user, 'chats.json', chatsOf(MEDIUM)));
  const rewriting = await timeRewriting(user, join(home, 'library/chats'));
  const { page } = await user.launch();
  const selectAll = async (): Promise<void> => {
    await chatList(page).locator('button:not([aria-expanded])').first().press('ControlOrMeta+a');
    await page.getByText(`${count(added)} selected`).waitFor();
  };
  async function measure(work: string, key: string, shown: [string, RegExp], outcome: string): Promise<void> {
    const time = await timed(async () => {
      record(`${work}: shown`, await toShow(page, () => page.keyboard.press(key), ...shown), 'ms', AT_ONCE);
      await page.getByText(outcome).waitFor({ timeout: PATIENCE_MS });
    });
    compare(`${work}: done`, time, 'ms', ['rewriting the files', rewriting], { atMost: 2 });
  }

  await selectAll();
  await page.getByRole('button', { name: 'Move to project…' }).click();
  await page.getByRole('combobox').fill('Home');
  await page.getByRole('option', { name: 'Home' }).waitFor();
  await measure(
    `Move ${count(added)} chats to a project`,
    'Enter',
    ['[aria-label=Projects]', new RegExp(`Home${count(added)}`)],
    'chats to “Home”',
  );
  await selectAll();
  await measure(
    `Delete ${count(added)} chats`,
    'Delete',
    ['nav[aria-label=Chats]', /^$|will be listed here/],
    'chats to the Trash',
  );
});

test('a growing transcript', async ({ user }) => {
  const texts = textsOf(4000);
  const output = texts.slice(0, 150).join('\n').slice(0, 100_000);
  const turn = (at: number): string =>
    jsonl(claude.user(texts[2 * at]), claude.toolResult(output), claude.reply(texts[2 * at + 1]));
  const path = user.write('.claude/projects/shop/session.jsonl', '');
  for (const at of range(1999)) appendFileSync(path, turn(at));
  record(
    'Capture an agent’s transcript of 200 MB',
    await timeOf(user, 'capture', 'enable', 'claude-code'),
    'ms',
  );
  appendFileSync(path, turn(1999));
  record('Capture its next exchange', await timeOf(user, 'capture', 'run'), 'ms');
});
