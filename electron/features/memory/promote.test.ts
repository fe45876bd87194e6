import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEvents, readSignals } from '../../store/notes/events';
import { setProjectPrivate } from '../../store/privacy/mark-private';
import { memoryContents, saveNote } from './edit-notes';
import { applyPromotion, previewPromotion } from './promote';
import { memoryLibrary, NOW } from './test-support';

test('applying adds exactly what the preview showed, and only once', async () => {
  const { library, chat, note, read } = await memoryLibrary();
  const id = await chat();
  const text = fc
    .array(fc.constantFrom('a', '- b', '\n', '数据', '# c', ' '), { maxLength: 6 })
    .map((each) => each.join(''));
  await fc.assert(
    fc.asyncProperty(text, text, async (before, summary) => {
      note('MEMORY.md', before);
      const promotion = { chat: id, to: 'memory', summary: `${summary}x` };
      const preview = previewPromotion(library, promotion);
      expect(read('MEMORY.md')).toBe(before);
      await applyPromotion(library, promotion, preview.version);
      await applyPromotion(library, promotion);
      expect(preview.text).toContain(promotion.summary.trim());
      expect(read('MEMORY.md')).toBe(before + preview.text);
    }),
    { numRuns: 25 },
  );
});

test('each place gets its text, and each promotion a receipt', async () => {
  const { library, chat, read } = await memoryLibrary();
  const id = await chat({ project: 'My App' });
  for (const to of ['project', 'signal', 'session-only'])
    await applyPromotion(library, { chat: id, to, summary: 'Ships Friday' }, undefined, NOW);
  expect(read('projects/my-app.md')).toBe('- Ships Friday\n');
  expect(readSignals(library, NOW)).toEqual([
    { day: '2027-03-01', text: 'Ships Friday', project: 'my-app', chat: id },
  ]);
  expect(readEvents(library).map((event) => [event.destination_path, event.chat, event.project])).toEqual([
    ['memory/projects/my-app.md', id, 'My App'],
    ['memory/signals/2027-03-01.md', id, 'My App'],
    [null, id, 'My App'],
  ]);
  await setProjectPrivate(library, 'Gone', true);
  expect(memoryContents(library)).toEqual({
    projects: [
      { name: 'Gone', path: 'memory/projects/gone.md', isPrivate: true },
      { name: 'My App', path: 'memory/projects/my-app.md', isPrivate: false },
    ],
    notes: ['memory/signals/2027-03-01.md'],
  });
});

test('a refused promotion writes nothing', async () => {
  const { library, chat, note, read } = await memoryLibrary();
  const promotion = { chat: await chat(), to: 'memory', summary: 'New' };
  const { version } = previewPromotion(library, promotion);
  note('MEMORY.md', 'Edited');
  const refusals = [
    [{}, 'has changed since the preview'],
    [{ summary: ' \n' }, 'Write what'],
    [{ summary: 'x'.repeat(10_001) }, 'Shorten'],
    [{ to: 'project' }, 'in no project'],
    [{ chat: await chat({ private: true }) }, 'is private'],
    [{ chat: await chat({ settings: { memory: false } }) }, 'Memory is off'],
  ];
  for (const [change, reason] of refusals)
    await expect(applyPromotion(library, { ...promotion, ...change }, version)).rejects.toThrow(reason);
  expect(readEvents(library)).toEqual([]);
  mkdirSync(join(library.root, 'memory/events.jsonl'));
  await expect(applyPromotion(library, promotion)).rejects.toThrow();
  expect(read('MEMORY.md')).toBe('Edited');
});

test.each([
  ['different lines', 'A\nb\nc\n', 'a\nb\nC\n', 'A\nb\nC\n'],
  ['a removal and an addition', 'a\nb\n', 'a\nb\nc\nd\n', 'a\nb\nd\n'],
  ['one line', 'a\nours\nc\n', 'a\ntheirs\nc\n', 'a\nours\ntheirs\nc\n'],
  ['the end', 'a\nb\nc\nours', 'a\nb\nc\ntheirs\n', 'a\nb\nc\nours\ntheirs\n'],
  ['a line that was moved', 'a\nb\nc\nours\n', 'b\na\nc\n', 'b\na\nc\nours\n'],
  ['the same words in two places', 'a\nx\nb\nc\n', 'a\nb\nc\nx\n', 'a\nx\nb\nc\nx\n'],
  ['a blank line', 'A\nb\nc\n', 'a\nb\n\nc\n', 'A\nb\n\nc\n'],
  ['a deleted file', 'a\nb\nc\nours\n', '', 'ours\n'],
])('an edit in the app and one outside it both survive: %s', async (_, ours, theirs, merged) => {
  const { library, note, read } = await memoryLibrary();
  note('MEMORY.md', theirs);
  expect(await saveNote(library, 'memory/MEMORY.md', 'a\nb\nc\n', ours)).toBe(merged);
  expect(read('MEMORY.md')).toBe(merged);
});
