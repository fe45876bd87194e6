import { attempt } from 'es-toolkit';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonRecords } from './records';

async function* inChunks(text, size) {
  for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
}
const read = (text, size = 64) => Array.fromAsync(jsonRecords(inChunks(text, size)));
const objects = fc.array(
  fc.record({
    value: fc.jsonValue(),
    tricky: fc.string({ unit: fc.constantFrom('"', '\\', '{', '}', '[', ']') }),
  }),
);

test('any list gives what JSON.parse gives, however it is cut into chunks', () =>
  fc.assert(
    fc.asyncProperty(objects, fc.integer({ min: 1, max: 40 }), async (list, size) => {
      const text = JSON.stringify(list, null, size % 2);
      expect(await read(text, size)).toEqual(JSON.parse(text).map((value) => ({ value, list: 1 })));
    }),
  ));

test('a list that is cut off anywhere says so', async () => {
  const text = '[{"a":1},{"b":"}"}]';
  for (let end = 1; end < text.length; end++)
    expect((await read(text.slice(0, end))).at(-1)).toHaveProperty('problem');
});

test('absurd nesting is refused', async () =>
  expect(await read('{"a":'.repeat(5000))).toEqual([{ problem: expect.stringContaining('nested') }]));

test('a wrapped list gives the same records, each before the file has ended', () =>
  fc.assert(
    fc.asyncProperty(objects, fc.integer({ min: 1, max: 90 }), async (list, size) => {
      const items = [{ first: true }, ...list];
      const text = JSON.stringify(
        { before: [{ a: [] }], conversations: items, after: [{ b: 1 }] },
        null,
        size % 2,
      );
      const values = async (json) =>
        (await read(json, size)).map((entry) => ('value' in entry ? entry.value : 'problem'));
      const expected = JSON.parse(text).conversations;
      expect(await values(text)).toEqual(expected);
      expect(await values(text.slice(0, -1))).toEqual([...expected, 'problem']);
    }),
  ));

test('an unpaired quote or bracket in one conversation is reported, and costs no other', async () => {
  const chat = (id) => ({ id, turns: [{ say: 'a, {"b"} ]' }, { say: 'c, {', on: {} }], end: 'd' });
  const isWhole = (value) => 'turns' in value;
  for (const [indent, wrap] of [
    [0, (list) => `[${list}]`],
    [1, (list) => `{"conversations": [${list}]}`],
  ])
    for (const damaged of [0, 1, 2]) {
      const texts = [0, 1, 2].map((id) => JSON.stringify(chat(id), null, indent));
      const clean = texts[damaged];
      for (let at = 1; at < clean.length; at++)
        for (const put of ['', '"', '{', '}', '[', ']']) {
          const broken = clean.slice(0, at) + put + clean.slice(put ? at : at + 1);
          if (!attempt(() => JSON.parse(broken))[0]) continue;
          const text = wrap(texts.with(damaged, broken).join(', '));
          const found = await Array.fromAsync(jsonRecords(inChunks(text, 17 + at), isWhole));
          const others = [0, 1, 2].filter((id) => id !== damaged).map(chat);
          expect(
            found.map(({ value }) => value),
            text,
          ).toEqual(expect.arrayContaining(others));
          expect(
            found.some((entry) => 'problem' in entry),
            text,
          ).toBe(true);
        }
    }
});
