import { expect, test } from 'vitest';
import { barsOf, MOST_BARS } from './bars';

const exchanges = (tokens) => tokens.map((count) => ({ tokens: count, sent: true }));

test('a short chat has a bar for each exchange, taller for more tokens', () => {
  expect(barsOf(exchanges([100, 400])).map(({ height }) => height)).toEqual([0.5, 1]);
});

test('a long chat is grouped, and every exchange is in a bar', () => {
  const bars = barsOf(exchanges(Array(5000).fill(10)));
  expect(bars.length).toBeLessThanOrEqual(MOST_BARS);
  expect(bars.reduce((sum, { count }) => sum + count, 0)).toBe(5000);
});
