import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeNote } from './merge-notes';

test.each([
  [
    'lines added at the end',
    '# Facts\n- tea\n- ours\n',
    '# Facts\n- tea\n- theirs\n',
    '# Facts\n- tea\n- ours\n- theirs\n',
  ],
  [
    'a line under its heading',
    '# A\n- a\n\n# B\n- b\n- c\n',
    '# A\n- a\n- new\n\n# B\n- b\n',
    '# A\n- a\n- new\n\n# B\n- b\n- c\n',
  ],
  [
    'a line edited on both sides',
    '# A\nships Friday\n',
    '# A\nships Monday\n',
    '# A\nships Friday\nships Monday\n',
  ],
  ['lines that were only moved', 'one\ntwo\nthree\n', 'three\none\ntwo\n', 'one\ntwo\nthree\n'],
  ['a line that recurs', '# Mon\n- ran\n', '# Mon\n- ran\n# Tue\n- ran\n', '# Mon\n- ran\n# Tue\n- ran\n'],
  ['code blocks', 'A\n```sh\nls\n```\n', 'B\n```sh\npwd\n```\n', 'A\n```sh\nls\n```\nB\n```sh\npwd\n```\n'],
  ['other line ends', 'one\r\ntwo', 'one \ntwo\nthree\n', 'one\r\ntwo\r\nthree\r\n'],
  ['an empty side', '', 'as it was', 'as it was'],
])('%s', (_name, ours, theirs, merged) => expect(mergeNote('note.md', ours, theirs)).toBe(merged));

const anyNote = fc
  .array(fc.constantFrom('', '# A', '# B', '- a', '- b', '- c', '- d', 'e', '```', '---'), { maxLength: 14 })
  .map((lines) => lines.join('\n'));

test('every line of both sides is kept, ours in order, and merging again changes nothing', () => {
  fc.assert(
    fc.property(anyNote, anyNote, (ours, theirs) => {
      const merged = mergeNote('note.md', ours, theirs);
      const lines = merged.split('\n');
      for (const line of theirs.split('\n').filter(Boolean)) expect(lines).toContain(line);
      let from = 0;
      for (const line of ours.split('\n').filter(Boolean)) {
        from = lines.indexOf(line, from) + 1;
        expect(from).toBeGreaterThan(0);
      }
      expect([ours, theirs, merged].map((again) => mergeNote('note.md', merged, again))).toEqual([
        merged,
        merged,
        merged,
      ]);
    }),
    { numRuns: 2000 },
  );
});

test('with a base, a line that either side wrote is kept, and a side that did nothing changes nothing', () => {
  const linesOf = (text) => text.split('\n').filter(Boolean);
  fc.assert(
    fc.property(anyNote, anyNote, anyNote, (ours, theirs, base) => {
      const written = linesOf(`${ours}\n${theirs}`).filter((line) => !linesOf(base).includes(line));
      expect(linesOf(mergeNote('note.md', ours, theirs, base))).toEqual(expect.arrayContaining(written));
      expect(linesOf(mergeNote('note.md', base, theirs, base))).toEqual(linesOf(theirs));
    }),
    { numRuns: 1000 },
  );
});
