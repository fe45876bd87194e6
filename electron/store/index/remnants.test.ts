import { statSync } from 'node:fs';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { hashOf } from '../../system/hash';
import { chatFrom, historyOf, scratchLibrary, tracesIn } from '../test-support';
import { forgetChat, putChat } from './index-writer';
import { erasingSteps } from './remnants';

/** Letters that no stemmer changes. */
const lettersOf = (number) =>
  [...String(number).padStart(4, '0')].map((digit) => 'bcfghjkmpq'[digit]).join('');
const chatOf = (number, texts, title = 'Chat') =>
  chatFrom({ id: hashOf(`${number}`), title, history: historyOf(...texts) });
const found = (pattern, { home }) => tracesIn(home.cache, pattern);

function wordsOf(index) {
  const sql = `SELECT term || ' ' || col || ' ' || offset || ' ' || opening AS place
    FROM vocabulary LEFT JOIN passages ON doc = key WHERE term NOT LIKE '#%' ORDER BY 1`;
  index.exec("CREATE VIRTUAL TABLE temp.tallied USING fts5vocab (main, tallies, 'row')");
  return hashOf(JSON.stringify([index.all(sql), index.all('SELECT term, doc FROM tallied')]));
}

test('after any edits and deletions, the index equals a new one, and holds no word of an erased chat', async () => {
  const [{ library }, fresh] = [await scratchLibrary(), await scratchLibrary()];
  const { index } = library;
  let draws = 0;
  const below = (limit) => Number.parseInt(hashOf(`${draws++}`).slice(0, 8), 16) % limit;
  const textOf = (number) =>
    range(1 + below(40))
      .map(() => `${'aeiou'[below(5)]}zx${lettersOf(number)}v${lettersOf(below(9999))} Word${below(300)}`)
      .join(' ');
  const texts = new Map(range(150).map((number) => [number, range(3).map(() => textOf(number))]));
  const put = (into, number) => putChat(into, chatOf(number, texts.get(number), `ozx${lettersOf(number)}v`));
  const anyKept = () => [...texts.keys()][below(texts.size)];
  index.transaction(() => [...texts.keys()].map((number) => put(index, number)));

  const erased = [];
  for (const round of range(24)) {
    for (const number of range(5).map(anyKept)) {
      texts.get(number)[below(2) ? 1 : texts.get(number).length] = textOf(number);
      put(index, number);
    }
    index.transaction(() => {
      for (const number of range(round === 20 ? 12 : 4).map(anyKept)) {
        texts.delete(number);
        forgetChat(index, hashOf(`${number}`), round % 2 === 0);
        erased.push(`zx${lettersOf(number)}v`);
      }
    });
    Array.from(erasingSteps(index));
    expect(found(erased.join('|'), library)).toBe('');
    // These are compressed, so looking through the file would not show them.
    expect(index.all('SELECT passage FROM bodies EXCEPT SELECT key FROM passages')).toEqual([]);
    for (const table of ['words', 'tallies'])
      index.run(`INSERT INTO ${table} (${table}) VALUES ('integrity-check')`);
  }
  fresh.library.index.transaction(() => [...texts.keys()].map((number) => put(fresh.library.index, number)));
  expect(wordsOf(index)).toBe(wordsOf(fresh.library.index));
});

test('erasing one chat writes little of a large index', async () => {
  const { index } = (await scratchLibrary()).library;
  const textOf = (number) => range(300).map((word) => `w${lettersOf(number)}${lettersOf(word)}`);
  index.transaction(() => range(600).map((number) => putChat(index, chatOf(number, [`${textOf(number)}`]))));
  Array.from(erasingSteps(index));
  // Without checkpoints the log holds all that is written.
  index.exec('PRAGMA wal_autocheckpoint = 0');
  index.transaction(() => forgetChat(index, hashOf('300')));
  expect(statSync(`${index.path}-wal`).size).toBeLessThan(statSync(index.path).size / 10);
  expect(Array.from(erasingSteps(index))).toEqual([]);
});

test('words that can no longer be worked out from their text count as damage', async () => {
  const { index } = (await scratchLibrary()).library;
  putChat(index, chatOf(1, ['Basil?'], 'Odd \ud800 \0 title'));
  putChat(index, chatOf(1, ['Basil?', 'Sun.'], 'Odd \ud800 \0 title'));
  index.run("UPDATE bodies SET title = 'Other words'");
  expect(() => forgetChat(index, hashOf('1'))).toThrow(expect.objectContaining({ errcode: 11 }));
});

test('a row that moved within its page leaves no copy there', async () => {
  const { library } = await scratchLibrary();
  const { index } = library;
  const numberFor = (step, limit) => Number.parseInt(hashOf(`${step}`).slice(0, 8), 16) % limit;
  index.transaction(() => {
    for (const step of range(3000)) {
      const chat = numberFor(step, 1000);
      const text = (chat % 3 ? 'kept ' : 'gone ').repeat(numberFor(-step, 400));
      index.run('REPLACE INTO views VALUES (?, ?)', chat, text);
    }
    index.run("UPDATE views SET json = replace(json, 'gone', 'kept')");
  });
  index.get('PRAGMA wal_checkpoint(TRUNCATE)');
  expect(found('gone gone', library)).not.toBe('');
  Array.from(erasingSteps(index));
  expect(found('gone gone', library)).toBe('');
  expect(index.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});

test('what is indexed does not depend on when the counter of words was cleared', async () => {
  const { index } = (await scratchLibrary()).library;
  const words = range(50_000).map((number) => `w${number} v${number} camelCase`);
  putChat(index, chatOf(1, [words.join(' ')]));
  const sql = "SELECT count(*) AS n FROM vocabulary WHERE term = 'camel'";
  expect(index.get(sql)).toEqual({ n: 1 });
});
