import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectSlug } from '#shared/memory';
import { partsOf, userWritten } from '#shared/note-parts';
import { search } from '../../search/search';
import { emptyTrash } from '../../store/library/erase';
import { editChat } from '../../store/library/save';
import { readEvents, readSignals } from '../../store/notes/events';
import { changeNote } from '../../store/notes/note-files';
import { addLogEntries, isLogged, removeLogEntry } from '../../store/privacy/daily-log';
import { setProjectPrivate } from '../../store/privacy/mark-private';
import { privateProjects, whyNoWriting } from '../../store/privacy/privacy';
import { deleteChats } from '../../store/trash/trash';
import { loadMemory } from './load-memory';
import { memoryLibrary, NOW } from './test-support';

const TODAY = 'daily/2027-03-01.md';

test('a model’s entry goes only to its provider, and only while its chat is there and not private', async () => {
  const { library, chat, note, read } = await memoryLibrary();
  const id = await chat();
  note(TODAY, 'My own line');
  await addLogEntries(
    library,
    { chat: id, provider: 'openai', texts: ['Likes basil.', 'Likes basil.'] },
    NOW,
  );
  expect(read(TODAY)).toBe(`My own line\n- Likes basil. <!-- noted by openai in chat ${id} -->\n`);

  const loaded = (provider, asker = {}) => loadMemory(library, asker, provider, 1000, NOW).text;
  expect(loaded('openai')).toMatch(/## Daily log, 2027-03-01\n\nMy own line\n- Likes basil\.$/);
  expect(loaded('anthropic')).toMatch(/My own line$/);
  expect(loaded('openai', { id })).toMatch(/My own line$/);
  expect(loaded('openai', { settings: { memory: false } })).toBe('');
  await editChat(library, id, [{ type: 'set', fields: { private: true } }]);
  expect(loaded('openai')).toMatch(/My own line$/);
  await editChat(library, id, [{ type: 'set', fields: { private: false } }]);
  await deleteChats(library, [id]);
  expect(loaded('openai')).toMatch(/My own line$/);
});

test('nothing that a model writes can pass for the user’s, and removing it leaves the log as it was', async () => {
  const { library, chat, note, read } = await memoryLibrary();
  const id = await chat();
  const piece = fc.constantFrom(
    'x',
    '\n',
    '\r',
    '\n\n- ',
    '-->',
    '<!--',
    '<!-- noted by a in chat ',
    id,
    '# ',
    '-',
    '1. ',
  );
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.asyncProperty(text, async (written) => {
      note(TODAY, 'Mine\n');
      const entries = await addLogEntries(
        library,
        { chat: id, provider: 'my server', texts: [written] },
        NOW,
      );
      expect(userWritten(read(TODAY))).toBe('Mine\n');
      for (const entry of entries) expect(await removeLogEntry(library, entry)).toBe(true);
      expect(read(TODAY)).toBe('Mine\n');
    }),
    { numRuns: 60 },
  );
});

test('an entry stays the model’s when an editor wraps it or damages its comment', () => {
  const log = `# Day\n- Mine\n- Likes\n  basil <!-- noted by openai\n  in chat ${'a'.repeat(16)} -->\nAlso mine\n- Odd <!-- noted by -->\n`;
  expect(userWritten(log)).toBe('# Day\n- Mine\nAlso mine\n');
  expect(partsOf(log).flatMap(({ entry }) => entry ?? [])).toEqual([
    { provider: 'openai', chat: 'a'.repeat(16), text: 'Likes basil' },
    { provider: '', chat: '', text: 'Odd' },
  ]);
});

test('Empty Trash erases a chat’s entries from the logs and the index', async () => {
  const { library, chat, note, read } = await memoryLibrary();
  const [gone, kept] = [await chat(), await chat()];
  note('daily/2020-01-01.md', Buffer.from([0xe9, 0x20]));
  const [entry] = await addLogEntries(library, { chat: gone, provider: 'a', texts: ['Quince jam'] }, NOW);
  await addLogEntries(library, { chat: kept, provider: 'a', texts: ['Plum jam'] }, NOW);
  expect(search(library.index, 'quince', {}, 5).total).toBe(1);
  await deleteChats(library, [gone]);
  await emptyTrash(library);
  expect(isLogged(library, entry)).toBe(false);
  expect(read(TODAY)).toContain('Plum jam');
  expect(search(library.index, 'quince', {}, 5).total).toBe(0);
});

test('memory keeps to its budget, and says what did not fit', async () => {
  const { library, note } = await memoryLibrary();
  const lines = fc.array(fc.constantFrom('- A fact. Another.', '数据。', '', 'x'.repeat(300)), {
    maxLength: 40,
  });
  const names = ['MEMORY.md', 'projects/My App.md', 'daily/2027-02-28.md', TODAY];
  fc.assert(
    fc.property(fc.tuple(lines, lines, lines, lines), fc.nat(2000), (notes, budget) => {
      const texts = notes.map((each) => each.join('\n'));
      for (const [at, name] of names.entries()) note(name, texts[at]);
      const memory = loadMemory(library, { project: 'my-app' }, 'a', budget, NOW);
      expect(memory.tokens).toBeLessThanOrEqual(budget);
      for (const [at, name] of names.entries()) {
        const loaded = memory.notes.find(({ path }) => path === `memory/${name}`);
        expect(!!loaded).toBe(!!texts[at].trim());
        if (loaded?.leftOut === 0) expect(memory.text).toContain(texts[at].trim());
      }
    }),
  );
  note('MEMORY.md', `First\n${'- filler\n'.repeat(5000)}`);
  note('projects/My App.md', 'Answer in Dutch.');
  note(TODAY, `${'- filler\n'.repeat(5000)}Last`);
  expect(loadMemory(library, { project: 'My app' }, 'a', 500, NOW).text).toMatch(/First.*Dutch.*Last$/s);
});

test('a note that cannot be read costs only itself, and a link out of the folder is not followed', async () => {
  const { library, note, write } = await memoryLibrary();
  note(TODAY, Buffer.from('\ufeffCafé\r\nTea', 'utf16le'));
  note('daily/2027-02-28.md', Buffer.from('Café', 'latin1'));
  symlinkSync(write('outside.txt', 'secret'), join(library.root, 'memory/MEMORY.md'));
  const { text, notes } = loadMemory(library, {}, 'a', 500, NOW);
  expect(text).toMatch(/\n\nCafé\nTea$/);
  expect(notes.map(({ problem }) => problem)).toEqual([
    expect.stringContaining('is a link'),
    expect.stringContaining('not UTF-8'),
    undefined,
  ]);
});

test('a change is made again on top of what an editor saved meanwhile, with its line ends', async () => {
  const { library, note } = await memoryLibrary();
  const file = note('MEMORY.md', 'One\r\n');
  await library.locked(() =>
    changeNote(library, 'memory/MEMORY.md', (text) => {
      if (text === 'One\n') writeFileSync(file, 'One\r\nTwo\r\n');
      return `${text}Three\n`;
    }),
  );
  expect(readFileSync(file, 'utf8')).toBe('One\r\nTwo\r\nThree\r\n');
});

test('a chat writes no memory when it is off, temporary, private or in a private project', async () => {
  const { library, chat, note } = await memoryLibrary();
  const id = await chat({ project: 'ÉTÉ plans' });
  expect(whyNoWriting(library, { project: 'été plans' })).toBeUndefined();
  for (const each of [{ isTemporary: true }, { private: true }, { settings: { memory: false } }])
    expect(whyNoWriting(library, each)).toBeDefined();
  await setProjectPrivate(library, 'été-plans', true);
  expect(privateProjects(library)).toEqual(['été-plans', 'ÉTÉ plans']);
  await expect(addLogEntries(library, { chat: id, provider: 'a', texts: ['x'] })).rejects.toThrow(
    'is private',
  );
  await setProjectPrivate(library, 'ÉTÉ plans', false);
  expect(privateProjects(library)).toEqual([]);
  note('private-projects.jsonl', '{"project": "a"');
  expect(() => privateProjects(library)).toThrow('Entry 1 of memory/private-projects.jsonl is damaged');
});

test('a project’s name cannot leave its folder', () => {
  expect(['../../etc', 'C++', 'C#', 'CON', '..', '数据 App'].map(projectSlug)).toEqual([
    'etc',
    'c++',
    'c#',
    'con_',
    '_',
    '数据-app',
  ]);
});

test('signals last two days, and a damaged event is skipped', async () => {
  const { library, note } = await memoryLibrary();
  const chat = 'a'.repeat(16);
  note('signals/2027-02-27.md', '- Old');
  note('signals/2027-02-28.md', '# Signals\n\n- By hand');
  note('signals/2027-03-01.md', `- Ship <!-- from chat ${chat} in project beta -->\n`);
  expect(readSignals(library, NOW)).toEqual([
    { day: '2027-02-28', text: 'By hand' },
    { day: '2027-03-01', text: 'Ship', project: 'beta', chat },
  ]);
  note(
    'events.jsonl',
    '{"ts":"2027-03-01","type":"a","summary":"B"}\n{oops\n{"ts":"2027-01-01","type":"a","summary":"A"}',
  );
  expect(readEvents(library).map(({ summary }) => summary)).toEqual(['A', 'B']);
});
