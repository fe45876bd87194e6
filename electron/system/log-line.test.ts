import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { coded } from '#shared/base/errors';
import { describeForLog } from './log-line';

test('an error is logged as its kind, code and place', () => {
  try {
    readFileSync('/no/such/secret-title');
  } catch (error) {
    expect(describeForLog(error)).toMatch(/^Error ENOENT at log-line\.test\.ts:\d+:\d+/);
  }
  expect.assertions(1);
});

test('one of our own is logged by its code, without its parameters', () => {
  expect(describeForLog(coded('notFolder', { path: '/SECRET' }))).toMatch(/^Error notFolder(?!.*SECRET)/);
});

test('nothing of a message reaches the log, even if it looks like a stack', () => {
  const piece = fc.constantFrom('SECRET', '\n', '    at f (/a/SECRET.js:1:2)', ': ', '/SECRET.ts:3:4');
  fc.assert(
    fc.property(fc.string({ unit: piece }), fc.nat(30), (message, cut) => {
      const shortened = Object.assign(new Error(message), { message: message.slice(0, cut) });
      for (const thrown of [new TypeError(message), shortened, message, { message }])
        expect(describeForLog(thrown)).not.toContain('SECRET');
    }),
    { seed: 1, numRuns: 500 },
  );
});
