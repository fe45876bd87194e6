import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sent } from '../../formats/terminal/test-support';
import { attachmentPath } from '../../store/library/attachments';
import { createChat } from '../../store/library/save';
import { anyChat } from '../../store/test-support';
import { saidIn } from '../import/test-support';
import { exportingLibrary, filesIn } from './test-support';

// Each run moves a whole library, so a few runs cover many chats.
const RUNS = { numRuns: 3 };
const some = (arbitrary) => fc.array(arbitrary, { minLength: 10, maxLength: 15 });

const awkward = [
  '\n\n',
  '\n',
  '**user**',
  '\n\n**assistant · 09:15**\n\n',
  '\n---\n',
  '```',
  '"\\',
  '\u2028',
  '面包 🌱',
  ' ',
];
const anyText = fc
  .array(fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: 'grapheme', maxLength: 4 })), {
    maxLength: 6,
  })
  .map((parts) => `x${parts.join('')}x`);

const anyDialogue = fc
  .record({
    title: anyText,
    pairs: fc.array(fc.tuple(anyText, anyText, fc.boolean()), { minLength: 1, maxLength: 5 }),
    start: fc.nat(5),
  })
  .map(({ title, pairs, start }) => ({
    title,
    date: '2026-08-09T10:11:00.000Z',
    focus: start > 0 && start <= pairs.length ? { after: `a${start - 1}` } : undefined,
    history: pairs.flatMap(([prompt, reply, excluded], n) => [
      { id: `q${n}`, role: 'user', content: prompt, excluded, time: `2026-08-09T10:2${n}:00.000Z` },
      { id: `a${n}`, role: 'assistant', content: reply, time: `2026-08-09T10:2${n}:00.000Z` },
    ]),
  }));

const times = (chat) => chat.messages.map(({ time }) => time);
const KEPT = {
  yaicli: (chat) => [saidIn(chat), chat.title, Date.parse(chat.date)],
  aico: (chat) => [saidIn(chat), sent(chat), times(chat), chat.date],
  localgpt: (chat) => [saidIn(chat), times(chat), chat.date],
  dotaios: (chat) => [saidIn(chat), times(chat), chat.title.replace(/\s+/g, ' '), chat.date],
};

test.each(Object.entries(KEPT))('%s brings back all that it can hold', (format, kept) =>
  fc.assert(
    fc.asyncProperty(some(anyDialogue), async (files) => {
      const [from, to] = [await exportingLibrary(), await exportingLibrary()];
      for (const [n, file] of files.entries()) await from.have({ ...file, title: `${n} ${file.title}` });
      expect(await from.exporting(format)).toMatchObject({ exported: files.length, failed: [] });
      expect(await to.importPath(from.out)).toMatchObject({ added: files.length, failed: [] });
      const summary = async ({ chats }) => (await chats()).map((chat) => JSON.stringify(kept(chat))).sort();
      expect(await summary(to)).toEqual(await summary(from));
    }),
    RUNS,
  ),
);

test('our JSON brings back any chat file byte for byte', () =>
  fc.assert(
    fc.asyncProperty(some(anyChat), async (chats) => {
      const [from, to] = [await exportingLibrary(), await exportingLibrary()];
      for (const [n, chat] of chats.entries())
        await createChat(from.library, { ...chat, id: String(n).padStart(16, '0') });
      await from.exporting('json');
      await to.importPath(from.out);
      expect(filesIn(join(to.library.root, 'chats'))).toEqual(filesIn(join(from.library.root, 'chats')));
      expect(await from.importPath(from.out)).toMatchObject({ unchanged: chats.length });
    }),
    RUNS,
  ));

test.each(['json', 'localgpt'])('one %s file carries its pictures', async (format) => {
  const [from, to] = [await exportingLibrary(), await exportingLibrary()];
  const attachments = [{ name: 'cat.gif', media_type: 'image/gif', bytes: 'GIF89a cat' }];
  const { id } = await from.have({ history: [{ role: 'user', content: 'Look', attachments }] });
  await to.importPath((await from.exporting(format, [id])).path);
  const [chat] = await to.chats();
  expect(
    readFileSync(attachmentPath(to.library, chat.id, chat.messages[0].attachments[0].file), 'utf8'),
  ).toBe('GIF89a cat');
  expect(chat.extra).toBeUndefined();
});

test('aico gets pairs out of any chat, and a summary stays one in DotAIOS', async () => {
  const [from, to] = [await exportingLibrary(), await exportingLibrary()];
  const roles = ['user', 'user', 'assistant', 'tool', 'assistant', 'user'];
  const odd = await from.have({ history: roles.map((role, n) => ({ role, content: `m${n}` })) });
  const summary = await from.have({
    kind: 'summary',
    title: 'Plan',
    history: [{ role: 'assistant', content: '# Plan' }],
  });
  await from.exporting('aico', [odd.id]);
  await from.exporting('dotaios', [summary.id]);
  await to.importPath(from.out);
  expect(Object.fromEntries((await to.chats()).map((chat) => [chat.kind, saidIn(chat)]))).toEqual({
    chat: ['user: m0', 'assistant: (no text)', 'user: m1', 'assistant: m2\n\nm4', 'user: m5'],
    summary: ['assistant: # Plan'],
  });
});
