import { sumBy } from 'es-toolkit';
import { expect, test } from 'vitest';
import { barsOf } from './months';

const NOW = new Date(2027, 0, 15);
const counts = (...months) => months.map((month) => ({ month, agent: 'claude', chats: 2 }));

test('every month has a bar, whose chips are that month', () => {
  const bars = barsOf(counts('2025-10', '2026-12'), NOW);
  expect(bars.map(({ chats }) => chats)).toEqual([2, ...Array(13).fill(0), 2]);
  expect(bars.at(-1).chips).toEqual({ since: '2026-12-01', before: '2027-01-01' });
});

test('wrong dates fall into the bars at the ends, which then find them', () => {
  const bars = barsOf(counts('1970-01', '2026-06', '2099-01'), NOW);
  expect([bars.length, sumBy(bars, ({ chats }) => chats)]).toEqual([60, 6]);
  expect([bars[0].chips, bars.at(-1).chips]).toEqual([{ before: '2022-03-01' }, { since: '2027-01-01' }]);
});
