import { expect, test } from 'vitest';
import { oneAtATime } from './async';

test('a burst of calls makes one more run, also after a failure', async () => {
  const runs = [];
  const run = oneAtATime(() => new Promise((resolve, reject) => runs.push({ resolve, reject })));
  const [first] = [run(), run(), run()];
  expect(runs).toHaveLength(1);
  runs[0].reject(new Error('Busy'));
  await expect(first).rejects.toThrow('Busy');
  expect(runs).toHaveLength(2);
  runs[1].resolve();
  await new Promise(setImmediate);
  expect(runs).toHaveLength(2);
});
