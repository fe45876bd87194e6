import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMoment } from '../store/index/filter';
import { emptyTrash } from '../store/library/erase';
import { indexFile } from '../store/library/index-files';
import { reconcile } from '../store/library/reconcile';
import { editChat } from '../store/library/save';
import { deleteChats } from '../store/trash/trash';
import { preview } from './preview';
import { libraryOf, marked } from './test-support';

test('a phrase outranks scattered words, and the hit names its message', async () => {
  const { find, titles } = await libraryOf({
    Scattered: ['The launch, launch, launch', 'Good timing, timing'],
    Phrase: ['Hello', 'So the launch timing hangs on the migration.'],
    Neither: ['Bread'],
  });
  expect(titles('launch timing')).toEqual(['Phrase', 'Scattered']);
  const [{ snippet, snippetMarks }] = find('launch timing').hits;
  expect(snippetMarks.map((mark) => snippet.slice(...mark))).toEqual(['launch timing']);
});

test.each([12, 40])(
  'a sentence as typed comes before %i chats that hold its words close by',
  async (count) => {
    const near = ['The kettle cable whistles', 'kettle, cable, whistles'];
    const others = Array.from({ length: count }, (_, number) => [`Kettle cable whistles ${number}`, near]);
    const exact = [`${'Padding. '.repeat(200)}So the kettle with the cable whistles.`];
    const { titles } = await libraryOf({ Exact: exact, ...Object.fromEntries(others) });
    expect(titles('the kettle with the cable whistles')[0]).toBe('Exact');
  },
);

test('words are found, and marked, however they are written', async () => {
  const { find } = await libraryOf({
    Sport: ['I was running, then bought shoes 🎉'],
    Paris: ['Un café à la Straße, re\u0301sume\u0301, Łódź'],
    Chinese: ['这是数据库，用Rust写的'],
    Japanese: ['東京でラーメンを食べた'],
    Korean: ['서울에서 만나요'],
    Thai: ['ฉันชอบกินข้าวผัดและน้ำมาก'],
    Russian: ['Зелёная Москва'],
    Plus: ['Written in C++17.'],
    Sharp: ['Written in C#, mostly'],
    Camel: ['Call loadProfile() on the HTTPServer'],
    Snake: ['def save_avatar(user):'],
    Path: ['See src/app/core.py and https://example.com/docs#intro'],
    Decoy: ['py core app src example docs com'],
    Code: ['error TS2345 and ERR_CONNECTION_RESET'],
  });
  const cases = [
    ['runni', 'Sport', 'running'],
    ['runs', 'Sport', 'running'],
    ['buying', 'Sport', 'bought'],
    ['sho', 'Sport', 'shoes'],
    ['🎉', 'Sport', '🎉'],
    ['CAFE', 'Paris', 'café'],
    ['strasse', 'Paris', 'Straße'],
    ['résumé', 'Paris', 're\u0301sume\u0301'],
    ['lodz', 'Paris', 'Łódź'],
    ['数据', 'Chinese', '数据'],
    ['库', 'Chinese', '库'],
    ['用rust写', 'Chinese', '用Rust写'],
    ['ラーメン', 'Japanese', 'ラーメン'],
    ['서울', 'Korean', '서울'],
    ['ข้าวผัด', 'Thai', 'ข้าวผัด'],
    ['น้ำ', 'Thai', 'น้ำ'],
    ['зеленая', 'Russian', 'Зелёная'],
    ['моск', 'Russian', 'Москва'],
    ['c++', 'Plus', 'C++'],
    ['C#', 'Sharp', 'C#'],
    ['profile', 'Camel', 'Profile'],
    ['loadprofile', 'Camel', 'loadProfile'],
    ['load_profile', 'Camel', 'loadProfile'],
    ['server', 'Camel', 'Server'],
    ['avatar', 'Snake', 'avatar'],
    ['saveAvatar', 'Snake', 'save_avatar'],
    ['app/core.py', 'Path', 'app/core.py'],
    ['src/app/c', 'Path', 'src/app/core'],
    ['https://example.com/docs#intro', 'Path', 'https://example.com/docs#intro'],
    ['ts2345', 'Code', 'TS2345'],
    ['2345', 'Code', '2345'],
    ['ERR_CONNECTION_RESET', 'Code', 'ERR_CONNECTION_RESET'],
  ];
  const found = cases.map(([query]) => [
    query,
    ...find(query).hits.flatMap((hit) => [hit.title, ...marked(hit)]),
  ]);
  expect(found).toEqual(cases);
  expect(find('東京のラーメン')).toMatchObject({ isPartial: true, hits: [{ title: 'Japanese' }] });
});

test('quotations are exact, and operators and exclusions narrow', async () => {
  const { find, titles } = await libraryOf({
    A: { texts: ['launch timing', 'rockets'], agent: 'claude-code', project: 'My App', tags: ['work'] },
    B: { texts: ['rocket', 'launch time'], date: '2026-06-01T12:00:00Z', archived: true },
    C: { texts: ['a launch', 'timing'], date: '2025-01-01T12:00:00Z', private: true },
  });
  const cases = {
    'timing launch': 'ABC',
    '"launch timing"': 'A',
    '“launch time”': 'B',
    '"timing launch"': '',
    'launch -rocket': 'C',
    'launch -"launch time"': 'AC',
    'launch agent:"Claude Code"': 'A',
    'launch project:"my app"': 'A',
    'tag:work': 'A',
    'role:user rockets': 'B',
    'role:assistant la': 'B',
    'launch since:2026-03-01': 'B',
    'launch before:2026-01-01': 'C',
    'launch tag:': 'ABC',
  };
  const found = Object.keys(cases).map((query) => [query, titles(query).sort().join('')]);
  expect(Object.fromEntries(found)).toEqual(cases);
  expect(titles('launch', {}, 10, 'newest')).toEqual(['B', 'A', 'C']);
  expect(titles('launch', { privateProjects: ['my app'] })).toEqual(['B']);
  expect(titles('launch agent:claude-code', { agent: 'codex' })).toEqual([]);
  expect(find('launch since:soon').problem).toContain('is not a time');
  expect(find('launch role:me').problem).toContain('is not a role');
  for (const page of ['word '.repeat(201), '数'.repeat(4001)])
    expect(find(page).problem).toContain('too long');
});

test('a question needs only some of its words, and prefers the time that it names', async () => {
  const { titles } = await libraryOf({
    March: { texts: ['The beta ships Friday'], date: '2026-03-10T12:00:00Z' },
    June: { texts: ['We decided on the beta, the beta, on May 4'], date: '2026-06-10T12:00:00Z' },
    Storage: { texts: ['Postgres it is'], date: new Date(Date.now() - 86_400_000).toISOString() },
  });
  expect(titles('what did we decide about the beta?')).toEqual(['June', 'March']);
  expect(titles('what did we decide about the beta in March?')).toEqual(['March', 'June']);
  expect(titles('Friday 10 March')).toEqual(['March']);
  expect(titles('May 4')).toEqual(['June']);
  expect(titles('what did we talk about yesterday?')).toEqual(['Storage']);
});

test('a typo is corrected, but never from chats that are out of scope', async () => {
  const { find } = await libraryOf({
    Open: ['kubernetes ingress'],
    Shut: { texts: ['zeppelin'], private: true },
  });
  for (const typo of ['kuberentes', 'kubrnetes', 'kubernettes', 'cubernetes'])
    expect(find(`${typo} ingress`)).toMatchObject({ correction: 'kubernetes ingress', total: 1 });
  expect(find('"kuberentes"').total).toBe(0);
  expect(find('zepelin').correction).toBe('zeppelin');
  expect(find('zepelin', { privateProjects: [] })).toEqual({ hits: [], total: 0 });
  expect(find('ingress walrus')).toMatchObject({ isPartial: true, total: 1 });
});

test('counts are true, and the limit does not change the order', async () => {
  const vocabulary = ['red', 'green', 'blue', 'cyan', 'pink'];
  const chats = await fc.sample(fc.array(fc.constantFrom(...vocabulary), { minLength: 1, maxLength: 9 }), {
    numRuns: 60,
    seed: 1,
  });
  const { find, titles } = await libraryOf(Object.fromEntries(chats.map((texts, n) => [`${n}`, texts])));
  fc.assert(
    fc.property(
      fc.shuffledSubarray(vocabulary, { minLength: 1, maxLength: 3 }),
      fc.nat(30),
      (words, limit) => {
        const query = words.join(' ');
        const holding = chats.filter((texts) => words.every((word) => texts.includes(word)));
        expect(find(query, {}, limit).total).toBe(holding.length);
        expect(titles(query, {}, limit)).toEqual(titles(query, {}, 100).slice(0, limit));
      },
    ),
    { numRuns: 40 },
  );
});

test('other branches and attachments are covered', async () => {
  const { find } = await libraryOf({
    Tree: {
      history: [
        {
          id: 'q',
          role: 'user',
          content: 'Read it',
          attachments: [{ name: 'a.txt', media_type: 'text/plain', text: 'narwhal' }],
        },
        { id: 'new', role: 'assistant', content: 'Second try' },
      ],
      branches: [{ id: 'old', parent: 'q', role: 'assistant', content: 'Pelican' }],
    },
  });
  expect([find('pelican').hits[0].message, find('narwhal').hits[0].message]).toEqual(['old', 'q']);
});

test('words far apart in a long chat match, and the preview steps through them', async () => {
  const texts = Array.from({ length: 2000 }, (_, n) => `Message ${n} ${'filler '.repeat(30)}`);
  [texts[5], texts[900], texts[1990]] = ['a walrus', 'a puffin', 'walruses'];
  const { find, library } = await libraryOf({ Long: texts, Other: ['walrus'] });
  const { hits, isPartial } = find('puffin walrus');
  expect([hits.length, isPartial]).toEqual([1, undefined]);
  const seen = [0, 1, 2, -3].map((step) => {
    const { messages, position, matches } = preview(library.index, {
      ...find('puffin').hits[0],
      query: 'puffin walrus',
      step,
    });
    return `${position + 1}/${matches} ${messages.find(({ isCurrent }) => isCurrent).text}`;
  });
  expect(seen).toEqual(['2/3 a puffin', '3/3 walruses', '1/3 a walrus', '2/3 a puffin']);
});

test('a preview that starts within a block of code knows where the code ends', async () => {
  const { library, find } = await libraryOf({
    Code: [`\`\`\`\n${'x = 1\n'.repeat(200)}puffin()\n\`\`\`\nProse.`],
  });
  const [{ text, code }] = preview(library.index, {
    ...find('puffin').hits[0],
    query: 'puffin',
    step: 0,
  }).messages;
  expect(code).toEqual([[1, text.indexOf('\nProse.')]]);
});

test('after Empty Trash no form of an erased word is in the index', async () => {
  const { library, rows, find } = await libraryOf({
    Xylophonists: ['quokkas quokkas quokkas'],
    Kept: ['bread'],
  });
  expect(find('quokka').total).toBe(1);
  await deleteChats(library, [rows().find(({ title }) => title !== 'Kept').id]);
  await emptyTrash(library);
  const file = join(library.home.cache, 'index.sqlite');
  expect(readFileSync(file, 'latin1') + readFileSync(`${file}-wal`, 'latin1')).not.toMatch(/okka|ylophon/i);
  expect([find('quokkas').total, find('quokas').total, find('bread').total]).toEqual([0, 0, 1]);
});

test('no input is a syntax error', async () => {
  const { find } = await libraryOf({ Any: ['NEAR AND "quotes" * ^'] });
  const pieces = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(
      '"',
      '*',
      'AND',
      'NEAR(',
      '-',
      ':',
      '\u0301',
      ' ',
      '+',
      '#',
      '数',
      'role:user ',
      '?',
      'in May',
      '\ud83d',
      '½',
      'quotes',
    ),
  );
  fc.assert(
    fc.property(fc.array(pieces), (parts) => void expect(find(parts.join('')).total).toBeLessThan(2)),
    { numRuns: 500 },
  );
});

test('a new message in a long chat re-indexes one passage, and pages stay in order', async () => {
  const texts = Array.from({ length: 2000 }, (_, n) => `Message ${n} ${'filler '.repeat(30)}`);
  const { library, rows, titles } = await libraryOf({ Long: texts });
  const [{ id }] = rows();
  const keys = () => library.index.all('SELECT checksum FROM passages').map(({ checksum }) => checksum);
  const before = keys();
  await editChat(library, id, [{ type: 'prompt', message: { id: 'new', role: 'user', content: 'Walrus' } }]);
  expect(before.length).toBeGreaterThan(10);
  expect(keys().filter((each) => !before.includes(each))).toHaveLength(1);
  expect(titles('walrus')).toEqual(['Long']);
  expect(library.index.messages(id, 90, 2500).map(({ content }) => content)).toEqual([
    ...texts.slice(90),
    'Walrus',
  ]);
});

test('any text comes back from the index as it was saved, also after a change of the same length', async () => {
  const texts = (await fc.sample(fc.string({ unit: 'binary' }), { numRuns: 40, seed: 1 })).map(
    (text) => `${text}\0 é.`,
  );
  const { library, find } = await libraryOf({ Odd: [...texts, 'apples'] });
  const [{ id }] = find('apples').hits;
  const [path] = library.index.pathsOf(id).map((each) => join(library.root, each));
  writeFileSync(path, readFileSync(path, 'utf8').replace('apples', 'grapes'));
  await reconcile(library);
  expect(library.index.messages(id, 0, 99).map(({ content }) => content)).toEqual([...texts, 'grapes']);
  expect([find('apples').total, find('grapes').total]).toEqual([0, 1]);
});

test('a message with more different words than are remembered at once is indexed whole', async () => {
  const words = Array.from({ length: 140_000 }, (_, number) => `w${number.toString(36)}x`);
  const { titles } = await libraryOf({ Many: [`loadProfile ${words.join(' ')}`], Next: ['w0x bread'] });
  for (const word of ['profile', words[1], words[91_750], words.at(-1)])
    expect(titles(`${word} `)).toEqual(['Many']);
  expect(titles('w0x bread')).toEqual(['Next']);
});

test('after any edits the index holds just what the file does', async () => {
  const { library, write, find } = await libraryOf({});
  const words = ['walrus', 'puffin', 'otter'];
  const message = fc.record({
    id: fc.nat(5),
    word: fc.constantFrom(...words),
    length: fc.constantFrom(0, 20_000),
  });
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(message, { selector: ({ id }) => id }), async (messages) => {
      const texts = messages.map(({ word, length }) => word.padEnd(length));
      const history = messages.map(({ id }, at) => ({ id: `m${id}`, role: 'user', content: texts[at] }));
      write('library/chats/a.json', { id: '0123456789abcdef', title: 'Chat', history });
      indexFile(library, 'chats/a.json');
      expect(library.index.messages('0123456789abcdef', 0, 9).map(({ content }) => content)).toEqual(texts);
      expect(words.filter((word) => find(word).total)).toEqual(
        words.filter((word) => messages.some((each) => each.word === word)),
      );
    }),
    { numRuns: 40 },
  );
});

test('a time is an age or a real date', () => {
  expect(parseMoment('7d', Date.parse('2027-01-08T00:00Z'))).toBe('2027-01-01T00:00:00.000Z');
  for (const text of ['7', '01/02/2027', '2027-02-30', 'soon'])
    expect(() => parseMoment(text)).toThrow('is not a time');
});
