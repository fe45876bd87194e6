import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldsNow, groupOf } from './folds';

const day = fc.date({ min: new Date(2026, 8), max: new Date(2027, 3), noInvalidDate: true });

test('a folded group’s dates take in exactly the chats that are listed under it', async () => {
  await fc.assert(
    fc.property(
      day,
      fc.integer({ min: -2, max: 45 }),
      fc.integer({ min: -2, max: 45 }),
      (now, age, otherAge) => {
        const [one, other] = [age, otherAge].map((days) => ({
          updated: new Date(now - days * 80_000_000).toISOString(),
        }));
        const group = groupOf(one, now);
        const [{ since, before }] = foldsNow({ Pinned: false, [group]: true }, now);
        expect(since <= other.updated && other.updated < before).toBe(groupOf(other, now) === group);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
