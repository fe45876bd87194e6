import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveSkill, skillInput } from '../../features/agents/resolve-skill';
import { saveSession } from '../../features/agents/save-session';
import { meaningOf } from '../../features/meaning/meaning';
import { memoryLibrary } from '../../features/memory/test-support';
import { readChatPage, readInput } from '../../features/past-chats/read-chat';
import { searchHistory, searchInput } from '../../features/past-chats/search-history';
import { fakeKey } from '../../formats/agents/test-support';
import { Embedder } from '../../models/meaning/embedder';
import { modelFolder } from '../../models/meaning/model-files';
import { reconcile } from '../../store/library/reconcile';
import { setProjectPrivate } from '../../store/privacy/mark-private';
import { chatFrom, historyOf } from '../../store/test-support';
import { deleteChats } from '../../store/trash/trash';
import { settingsFile } from '../../system/settings-file';
import { createServer } from './server';

async function toolLibrary() {
  const scratch = await memoryLibrary();
  const { library } = scratch;
  // As a client gets it.
  const sent = async (result) => JSON.parse(JSON.stringify(await result));
  return {
    ...scratch,
    saying(texts, fields = {}) {
      const { messages, leaf } = chatFrom({ title: 'Chat', history: historyOf(...texts) });
      return scratch.chat({ messages, leaf, ...fields });
    },
    search: (input, only?) => sent(searchHistory(library, searchInput.parse(input), only)),
    read: (input, only?) => sent(readChatPage(library, readInput.parse(input), only)),
    skill: (input) => sent(resolveSkill(library, skillInput.parse(input), true)),
  };
}

test('what is private, outside the project or in a note is neither found, counted, suggested nor read', async () => {
  const { library, saying, search, read, note } = await toolLibrary();
  const shop = await saying(['kumquat'], { project: 'Shop' });
  const loose = await saying(['kumquat']);
  const marked = await saying(['kumquat diagnosis'], { private: true });
  const health = await saying(['kumquat diagnosis'], { project: 'My Health' });
  note('daily/2027-03-01.md', '- kumquat diagnosis');
  await reconcile(library);
  expect((await search({ query: 'kumquat' })).total).toBe(3);
  await setProjectPrivate(library, 'my-health', true);

  expect((await search({ query: 'kumquat' })).total).toBe(2);
  for (const query of ['diagnosis', 'diagnosiss', 'project:"My Health"', 'agent:memory kumquat'])
    expect(await search({ query })).toEqual({ results: [], total: 0 });
  for (const id of [marked, health]) await expect(read({ id })).rejects.toThrow('No chat in the library');

  expect(await search({ query: 'kumquat' }, 'shop')).toMatchObject({ results: [{ id: shop }], total: 1 });
  await expect(search({ query: 'kumquat', project: 'Other' }, 'shop')).rejects.toThrow('only the project');
  await expect(read({ id: loose }, 'shop')).rejects.toThrow('No chat in the library');
});

test('a chat that an editor has just marked private is not served from the index', async () => {
  const { library, saying, search, read } = await toolLibrary();
  const id = await saying(['kumquat']);
  expect((await search({ query: 'kumquat' })).total).toBe(1);
  const path = join(library.root, library.index.pathsOf(id)[0]);
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), private: true }));
  await expect(read({ id })).rejects.toThrow('No chat in the library');
  expect(await search({ query: 'kumquat' })).toEqual({ results: [], total: 0 });
});

test('a snippet shows no part of a secret, wherever it is cut', async () => {
  const { saying, search } = await toolLibrary();
  const body = 'Zq9Xw8Vu7Ts6Rp5On4Ml3Kj2Ih1Gf0Ed';
  const secrets = [
    `sk-proj-${body}`,
    `DB_PASSWORD=${body}`,
    `eyJ${body}.eyJ${body.repeat(60)}.${body}`,
    `-----BEGIN PRIVATE KEY-----\n${`${body}\n`.repeat(40)}-----END PRIVATE KEY-----`,
  ];
  let count = 0;
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...secrets), fc.nat(95), fc.boolean(), async (secret, gap, isAfter) => {
      const word = `needle${count++}x`;
      const parts = [secret, 'a '.repeat(gap), word];
      await saying([(isAfter ? parts.reverse() : parts).join('\n')]);
      const [{ snippet }] = (await search({ query: word })).results;
      expect(snippet).toContain(word);
      expect(snippet).not.toMatch(/Zq9|f0Ed|Ml3/);
    }),
  );
});

test('what one hit holds never hides a secret in another', async () => {
  const { saying, search } = await toolLibrary();
  const unfinished = [
    'token = "',
    '-----BEGIN PRIVATE KEY-----',
    'https://user:',
    'secretlint-disable',
    'x'.repeat(999),
  ];
  for (const ending of unfinished)
    for (const secret of [fakeKey('glpat-', 20), 'db_password=letmein'])
      await saying([`kumquat\n${secret}\n${ending}`]);
  await saying(['kumquat'], { title: `Key ${fakeKey()}` });
  const { results } = await search({ query: 'kumquat', limit: 20 });
  expect(results.map(({ title }) => title)).toContain('Key [redacted]');
  expect(results).toHaveLength(11);
  expect(JSON.stringify(results)).not.toMatch(/glpat-|letmein/);
});

test.each([
  `| Site | Password |\n|---|---|\n${'| Shop | none |\n'.repeat(700)}| kumquat | swordfish |`,
  `mysql -u root -h ${'db.'.repeat(30)}test -pswordfish kumquat`,
  `kumquat ${'and so on '.repeat(15)}my password is swordfish-swordfish-swordfish.`,
])('a snippet hides a password whose label or end it leaves out: %#', async (text) => {
  const { saying, search } = await toolLibrary();
  await saying(['Hello', text]);
  const [{ snippet }] = (await search({ query: 'kumquat' })).results;
  expect(snippet).toContain('kumquat');
  expect(snippet).not.toContain('swordf');
});

test('pages of results, and of a chat, are bounded and add up to the whole', async () => {
  const { saying, search, read } = await toolLibrary();
  const ids = [];
  for (let count = 0; count < 5; count++) ids.push(await saying(['kumquat']));
  const first = await search({ query: 'kumquat', limit: 3 });
  const second = await search({ query: 'kumquat', limit: 3, offset: first.next_offset });
  expect([...first.results, ...second.results].map(({ id }) => id).sort()).toEqual(ids.sort());
  expect(second.next_offset).toBeUndefined();

  const text = fc.tuple(fc.constantFrom('a ', 'a🌿', `${fakeKey()} `), fc.nat(400));
  await fc.assert(
    fc.asyncProperty(
      fc.array(text, { minLength: 1, maxLength: 5 }),
      fc.integer({ min: 500, max: 900 }),
      async (units, budget) => {
        const texts = units.map(([unit, count]) => unit.repeat(count));
        const whole = texts.map(() => '');
        for (let next = { id: await saying(texts) }; next; ) {
          const page = await read({ ...next, budget });
          expect(page.messages.map(({ content }) => content).join('').length).toBeLessThanOrEqual(budget);
          for (const { position, content } of page.messages) whole[position] += content.toWellFormed();
          next = page.next;
        }
        expect(whole).toEqual(texts.map((each) => each.replaceAll(fakeKey(), '[redacted]')));
      },
    ),
    { numRuns: 25 },
  );
});

test('a result on another branch can be read', async () => {
  const { chat, search, read } = await toolLibrary();
  const messages = [
    { id: 'a', parent: null, role: 'user', content: 'Which fruit?' },
    { id: 'b', parent: 'a', role: 'assistant', content: 'kumquat', reasoning: 'Thinking' },
    { id: 'c', parent: 'a', role: 'assistant', content: 'lime' },
  ];
  await chat({ messages, leaf: 'c' });
  const [{ id, message }] = (await search({ query: 'kumquat' })).results;
  expect((await read({ id, message })).messages).toEqual([
    { position: 1, role: 'assistant', content: 'kumquat' },
  ]);
  await expect(read({ id, message: 'z' })).rejects.toThrow('no such message');
});

test('saving adds one redacted record, even when it is repeated', async () => {
  const { library, chats } = await toolLibrary();
  const session = {
    title: 'Deploy',
    summary: `Used ${fakeKey()}`,
    decisions: ['Ship\nFriday'],
    open_threads: [],
  };
  const { id } = await saveSession(library, session);
  await saveSession(library, session);
  expect(await chats()).toMatchObject([
    { id, kind: 'summary', messages: [{ content: 'Used [redacted]\n\n## Decisions\n\n- Ship Friday' }] },
  ]);
  await deleteChats(library, [id]);
  expect((await saveSession(library, session)).id).not.toBe(id);
  await expect(saveSession(library, { title: 'Big', summary: 'é'.repeat(40_000) })).rejects.toThrow('64 KiB');
});

test('a request finds its skill, however the file was saved', async () => {
  const { library, write, skill } = await toolLibrary();
  write(
    'library/skills/notes/SKILL.md',
    '\ufeff---\r\nname: release-notes\r\ndescription: Use when: a version ships\r\ntriggers: write a changelog, announce\r\n---\r\nList the changes.',
  );
  write(
    'library/skills/trip/skill.md',
    `---\ndescription: >\n  Plans travel\ntriggers:\n  - 计划旅行\n---\n${'x'.repeat(12_005)}`,
  );
  symlinkSync(join(write('outside/SKILL.md', 'Not ours'), '..'), join(library.root, 'skills/outside'));

  const best = async (intent, offset = 0) => (await skill({ intent, offset })).matches[0];
  expect(await best('Please write the changelogs')).toMatchObject({
    name: 'release-notes',
    instructions: 'List the changes.',
  });
  expect(await best('帮我计划旅行')).toMatchObject({
    name: 'trip',
    description: 'Plans travel',
    next_offset: 12_000,
  });
  expect((await best('trip', 12_000)).instructions).toBe('xxxxx');
  expect((await best('save this session')).instructions).toContain('`save_session`');
  expect(await skill({ intent: 'outside' })).toEqual({
    matches: [],
    problems: [expect.stringContaining('link')],
  });
});

const models = process.env.BACKSCROLL_TEST_MODELS;

test.skipIf(!models)(
  'recall says when meaning covers only part of the library',
  async () => {
    const { library, saying } = await toolLibrary();
    const id = await saying(['kumquat jam']);
    library.home.models = models;
    settingsFile(library.home, 'meaning').store = { enabled: true };
    const meaning = meaningOf(library, new Embedder(modelFolder(library.home)));
    const [client, transport] = InMemoryTransport.createLinkedPair();
    await createServer(library, {}, { run: (work) => work(), saved() {} }).connect(transport);
    const params = { name: 'recall', arguments: { question: 'kumquat' } };
    const ask = () =>
      new Promise((resolve) => {
        client.onmessage = ({ result }) => resolve(result.content.map(({ text }) => text));
        client.send({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
      });

    const [rows, caveat] = await ask();
    expect(JSON.parse(rows)).toMatchObject([{ id, text: 'kumquat jam' }]);
    expect(caveat).toContain('covers 0%');
    await meaning.embedLibrary({ threads: 1, signal: new AbortController().signal });
    expect(await ask()).toEqual([rows]);
  },
  60_000,
);
