// One test for each of the weights. The chat that should lose is the newer, and so would win a tie.
import { expect, test } from 'vitest';
import { libraryOf } from './test-support';

const padding = (words) => 'sand '.repeat(words);

async function expectFirst(query, better, worse) {
  const { titles } = await libraryOf({
    Better: { date: '2026-01-01T12:00:00Z', ...better },
    Worse: { date: '2026-06-01T12:00:00Z', ...worse },
  });
  expect(titles(query)).toEqual([better.title ?? 'Better', worse.title ?? 'Worse']);
}

test('a word in the title counts for more', () =>
  expectFirst('otter', { title: 'Otter', texts: ['otter sand'] }, { title: 'Sand', texts: ['otter otter'] }));

test('the words in the order typed count for more', () =>
  expectFirst('otter kelp', { texts: ['otter kelp'] }, { texts: ['kelp otter'] }));

test('a word in another passage of a long chat counts', () =>
  expectFirst(
    'where is the otter with kelp?',
    { texts: ['otter', padding(7000), 'kelp', padding(7000), 'kelp', padding(7000), 'kelp'] },
    { texts: ['otter', padding(7000), 'reed'] },
  ));

test('the time that is named counts', () =>
  expectFirst('otter in January 2026', { texts: ['otter sand'] }, { texts: ['otter otter'] }));

test('words in one message count for more', () =>
  expectFirst(
    'otter kelp',
    { texts: [`kelp ${padding(20)} otter`, 'sand', 'sand'] },
    { texts: [`kelp ${padding(20)} sand`, 'sand', 'otter'] },
  ));

test('words in a question and its answer count for more', () =>
  expectFirst('otter kelp', { texts: ['kelp', 'otter', 'sand'] }, { texts: ['kelp', 'sand', 'otter'] }));

test('words close together count for more', () =>
  expectFirst(
    'otter kelp',
    { texts: [`kelp otter ${padding(20)}`] },
    { texts: [`kelp ${padding(20)} otter`] },
  ));

test('a word that the query only begins counts, for less', () =>
  expectFirst('otter', { texts: ['otter'] }, { texts: ['otterhound'] }));
