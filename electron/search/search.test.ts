import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { editChat } from '../library/save';
import { historyOf, scratchLibrary } from '../library/test-support';
import { parseMoment } from './filter';
import { search } from './search';

async function libraryOf(chats) {
  const scratch = await scratchLibrary();
  await scratch.importing(
    Object.entries(chats).map(([title, texts]) => ({ title, history: historyOf(...texts) })),
  );
  const find = (query) => search(scratch.library.index, query, {}, 10);
  return { ...scratch, find, titles: (query) => find(query).hits.map(({ title }) => title) };
}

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

test.each([
  ['runni', 'Sport'],
  ['cafe', 'Paris'],
  ['PARIS', 'Paris'],
  ['数据', 'Chinese'],
  ['库', 'Chinese'],
])('%s finds %s', async (query, title) => {
  const { titles } = await libraryOf({
    Sport: ['I was running'],
    Paris: ['Un café'],
    Chinese: ['这是数据库'],
  });
  expect(titles(query)).toEqual([title]);
});

test('no input is a syntax error', async () => {
  const { find } = await libraryOf({ Any: ['NEAR AND "quotes" * ^'] });
  const pieces = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('"', '*', 'AND', 'NEAR(', '-', ':', '\u0301', ' '),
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
  const hashes = () => library.index.all('SELECT key, hash FROM passages').map(({ key, hash }) => key + hash);
  const before = hashes();
  await editChat(library, id, [{ type: 'prompt', message: { id: 'new', role: 'user', content: 'Walrus' } }]);
  expect(before.length).toBeGreaterThan(10);
  expect(hashes().filter((each) => !before.includes(each))).toHaveLength(1);
  expect(titles('walrus')).toEqual(['Long']);
  expect(library.index.messages(id, 90, 2500).map(({ content }) => content)).toEqual([
    ...texts.slice(90),
    'Walrus',
  ]);
});

test('a time is an age or a real date', () => {
  expect(parseMoment('7d', Date.parse('2027-01-08T00:00Z'))).toBe('2027-01-01T00:00:00.000Z');
  for (const text of ['7', '01/02/2027', '2027-02-30', 'soon'])
    expect(() => parseMoment(text)).toThrow('is not a time');
});
