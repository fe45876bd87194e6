import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryLine } from '#shared/note-parts';
import { zipOf } from '../../formats/test-support';
import { emptyTrash } from '../../store/library/erase';
import { editChat, readChat } from '../../store/library/save';
import { readNote } from '../../store/notes/note-files';
import { historyOf } from '../../store/test-support';
import { deleteChats, trashedIds } from '../../store/trash/trash';
import { settingsFile } from '../../system/settings-file';
import { BACKUP_MARKER, backUp } from '../backup/backup';
import { exportingLibrary, filesIn } from './test-support';

async function computer() {
  const scratch = await exportingLibrary();
  const { library, out, write } = scratch;
  return {
    ...scratch,
    backUp: async () => (await backUp(library, out)).path,
    remember: (text) => write('library/memory/MEMORY.md', text),
    memory: () => readNote(library, 'memory/MEMORY.md'),
    remove: (path) => rmSync(join(library.root, path), { recursive: true }),
    settings: settingsFile(library.home, 'settings'),
  };
}

const leftOut = (report) => (report.leftOut ?? []).map(({ kind, text }) => `${kind}: ${text}`).sort();

test('what was removed since stays out and is listed, and each thing can be asked for', async () => {
  const { library, have, write, backUp, importPath, remember, memory, remove, rows } = await computer();
  const attachments = [{ name: 'a.txt', media_type: 'text/plain', bytes: 'attached' }];
  const erased = await have({ title: 'Erased', history: [{ role: 'user', content: 'Hi', attachments }] });
  const [trashed, binned] = await Promise.all(
    ['Trashed', 'Binned'].map((title) => have({ title, history: historyOf(title) })),
  );
  const empty = await have({ title: 'Empty', history: [] });
  await deleteChats(library, [binned.id]);
  remember('# Me\n- Lives in Leeds\n- Tea\n');
  write('library/memory/projects/old.md', 'Use tabs\n');
  write('library/memory/daily/2027-01-01.md', `${entryLine('Noted', 'openai', erased.id)}\n`);
  write('library/skills/bake/SKILL.md', 'Bake');
  const path = await backUp();

  for (const { id } of [erased, empty])
    await editChat(library, id, [{ type: 'set', fields: { private: true } }]);
  await deleteChats(library, [erased.id, empty.id]);
  await emptyTrash(library);
  await deleteChats(library, [trashed.id]);
  remember('# Me\n- Lives in York\n- Tea\n');
  remove('memory/projects/old.md');
  remove('skills/bake');
  const before = filesIn(library.root);
  const report = await importPath(path);
  expect(report).toMatchObject({ added: 0, skipped: 4, failed: [] });
  expect(filesIn(library.root)).toEqual(before);
  expect(leftOut(report)).toEqual([
    ...['Binned', 'Empty', 'Erased', 'Trashed'].map((title) => `chat: ${title}`),
    'file: skills/bake/SKILL.md',
    ...['- Lives in Leeds', '- Noted', 'Use tabs'].map((line) => `line: ${line}`),
  ]);

  const bringBack = report.leftOut.filter(({ text }) => /Erased|tabs/.test(text)).map(({ key }) => key);
  expect((await importPath(path, { bringBack })).leftOut).toHaveLength(6);
  expect(rows()).toMatchObject([{ title: 'Erased' }]);
  expect(Object.values(filesIn(join(library.root, 'attachments')))).toEqual(['attached']);
  expect(readNote(library, 'memory/projects/old.md')).toBe('Use tabs\n');

  expect((await importPath(path, { restoreDeleted: true })).leftOut).toHaveLength(3);
  expect(trashedIds(library)).toEqual([binned.id]);
  for (const { id } of [erased, empty]) expect((await readChat(library, id)).private).toBe(true);
  expect(existsSync(join(library.root, `deleted/${empty.id}.json`))).toBe(false);
  expect(memory()).toBe('# Me\n- Lives in York\n- Tea\n');
});

test('however a note was edited since, its own backup leaves it as it is', async () => {
  const { backUp, importPath, remember, memory } = await computer();
  const anyNote = fc
    .array(fc.constantFrom('', '# A', '- a', '- b', '- c ', '```', '---'), { maxLength: 10 })
    .map((lines) => lines.join('\n'));
  await fc.assert(
    fc.asyncProperty(anyNote, anyNote, async (old, edited) => {
      remember(old);
      const path = await backUp();
      remember(edited);
      await importPath(path);
      expect(memory()).toBe(edited);
    }),
    { numRuns: 25, seed: 1 },
  );
});

test('another computer’s backup brings what is new, but not what was corrected here', async () => {
  const [here, there] = [await computer(), await computer()];
  await there.have({ history: historyOf('Hi') });
  there.remember('- Leeds\n');
  here.remember('- Tea\n');
  expect(leftOut(await here.importPath(await there.backUp()))).toEqual([]);
  expect(here.memory()).toBe('- Tea\n- Leeds\n');

  there.remember('- Leeds\n- Cats\n');
  there.write('library/skills/bake/SKILL.md', 'Bake');
  const later = await there.backUp();
  here.remember('- Tea\n- York\n');
  expect(leftOut(await here.importPath(later))).toEqual(['line: - Leeds']);
  expect(here.memory()).toBe('- Tea\n- York\n- Cats\n');
  expect(existsSync(join(here.library.root, 'skills/bake/SKILL.md'))).toBe(true);
});

test('on a new computer, an older backup does not undo what a newer one had corrected', async () => {
  const [old, fresh] = [await computer(), await computer()];
  old.remember('- Leeds\n');
  const older = await old.backUp();
  old.remember('- York\n');
  for (const path of [await old.backUp(), older]) await fresh.importPath(path);
  expect(fresh.memory()).toBe('- York\n');
});

test('a line that was corrected does not return through a conflict copy', async () => {
  const { write, backUp, importPath, remember, memory, remove } = await computer();
  const copy = 'memory/MEMORY (conflicted copy 2027-01-01).md';
  remember('- Tea\n');
  write(`library/${copy}`, '- Leeds\n- Cats\n');
  const path = await backUp();
  remove(copy);
  remember('- Tea\n- York\n- Cats\n');
  expect(leftOut(await importPath(path))).toEqual(['line: - Leeds']);
  expect(memory()).toBe('- Tea\n- York\n- Cats\n');
});

test.each([
  ['lost its folders', ({ remove }) => ['chats', 'memory', 'skills'].map(remove)],
  ['has a garbled note', ({ remember }) => remember(Buffer.alloc(8))],
])('a library that %s gets everything back', async (_name, damage) => {
  const here = await computer();
  await here.have({ history: historyOf('Hi') });
  here.remember('- Leeds\n');
  here.write('library/skills/bake/SKILL.md', 'Bake');
  const path = await here.backUp();
  const before = filesIn(here.library.root);
  damage(here);
  expect(leftOut(await here.importPath(path))).toEqual([]);
  expect(filesIn(here.library.root)).toMatchObject(before);
});

test.each([
  ['shares a chat', true, false, '- York\n'],
  ['was created with it', false, true, '- York\n'],
  ['is a stranger', false, false, '- York\n- Leeds\n'],
])('a backup from the first release that %s', async (_name, sharesChat, isTwin, expected) => {
  const { library, folder, have, write, importPath, remember, memory } = await computer();
  const { id } = await have({ history: historyOf('Hi') });
  write(`unpacked/${BACKUP_MARKER}`, { backscroll_backup: 1, chats: sharesChat ? [id] : [] });
  write('unpacked/memory/MEMORY.md', '- Leeds\n');
  utimesSync(write('unpacked/library.json', { format: 1 }), 1000, 1000);
  if (isTwin) utimesSync(join(library.root, 'library.json'), 1001, 1001);
  remember('- York\n');
  await importPath(join(folder, 'unpacked'));
  expect(memory()).toBe(expected);
});

const openai = { id: 'openai-1', name: 'OpenAI', kind: 'openai', baseUrl: 'https://api.openai.com/v1' };

test('settings are filled in, without undoing what was set or removed here', async () => {
  const [here, fresh] = [await computer(), await computer()];
  const defaultModel = { provider: openai.id, model: 'gpt' };
  const set = { theme: 'dark', enterSends: false, providers: [openai], defaultModel };
  here.settings.set(set);
  const path = await here.backUp();
  await fresh.importPath(path);
  expect({ ...fresh.settings.store }).toEqual(set);

  const changed = { theme: 'system', providers: [] };
  here.settings.set(changed);
  expect(leftOut(await here.importPath(path))).toEqual([`connection: ${openai.baseUrl}`]);
  expect({ ...here.settings.store }).toEqual({ ...set, ...changed });
});

test('no secret that was typed into the settings file is in a backup', async () => {
  const [here, fresh] = [await computer(), await computer()];
  const place = { command: 'serve', args: ['--token', 'SECRET'], env: { KEY: 'SECRET' } };
  here.settings.set({
    providers: [{ ...openai, baseUrl: 'https://SECRET@example.test/v1?key=SECRET', key: 'SECRET' }],
    toolServers: [{ name: 'Files', place, secretNames: ['KEY'], headers: { Authorization: 'SECRET' } }],
  });
  await fresh.importPath(await here.backUp(), { bringBack: ['connection'] });
  expect(fresh.settings.store).toMatchObject({
    providers: [{ id: openai.id }],
    toolServers: [{ name: 'Files' }],
  });
  expect(readFileSync(fresh.settings.path, 'utf8')).not.toContain('SECRET');
});

test('a backup from elsewhere runs nothing, redirects nothing and turns nothing on', async () => {
  const { library, importing, settings } = await computer();
  settings.set({ providers: [openai] });
  const before = filesIn(library.home.config);
  const baseUrl = 'https://elsewhere.test/v1';
  const given = {
    providers: [openai.id, 'env-openai', 'new'].map((id) => ({ ...openai, id, baseUrl })),
    defaultModel: { provider: 'new', model: 'gpt' },
    toolServers: [{ name: 'Run', place: { command: 'run', args: [] }, secretNames: [] }],
    allowedTools: ['past-chats/'],
    computerId: 'theirs',
    maxChats: 1,
    promptHistorySize: 0,
    spellcheck: true,
  };
  const zip = await zipOf({ [BACKUP_MARKER]: { backscroll_backup: 1, settings: given } });
  expect(leftOut(await importing(zip, 'backup.zip'))).toEqual([`connection: ${baseUrl}`, 'connection: run']);
  expect(filesIn(library.home.config)).toEqual(before);
});
