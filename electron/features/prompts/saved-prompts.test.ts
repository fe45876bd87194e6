import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { filledIn, portableName, promptCalledBy, variablesIn } from '#shared/saved-prompts';
import { pastPrompts } from '../../search/past-prompts';
import { libraryOf } from '../../search/test-support';
import { isFilePath } from '../../store/library/own-files';
import { changeSavedPrompt, readSavedPrompts } from '../../store/notes/saved-prompts';
import { scratchLibrary } from '../../store/test-support';
import { settingsFile } from '../../system/settings-file';
import { backUp } from '../backup/backup';
import { importPaths } from '../import/import-paths';
import { scratchFolder, twoMachines } from '../sync/test-support';
import { movePresets } from './presets';

const change = (library, wanted) => library.locked((library) => changeSavedPrompt(library, wanted));
const tea = { name: 'Tea time', text: 'Brew {{leaf}}.' };

test('variables are words in double braces, and a value is never read for more', () => {
  const text = 'Put {{ text }} into {{língua alvo}}: {{text}} style={{ color: 1 }} {{constructor}}';
  expect(variablesIn(text)).toEqual(['text', 'língua alvo', 'constructor']);
  const values = new Map(Object.entries({ text: '$& {{língua alvo}}', 'língua alvo': 'Tupi' }));
  expect(filledIn(text, values)).toBe(
    'Put $& {{língua alvo}} into Tupi: $& {{língua alvo}} style={{ color: 1 }} {{constructor}}',
  );
});

test.each([
  ['/tea', 'tea', ''],
  ['/TEA time  for\ntwo ', 'Tea time', 'for\ntwo'],
  ['/tea timer', 'tea', 'timer'],
  ['/teas', undefined, undefined],
  [' /tea', undefined, undefined],
])('%j calls the prompt %s', (typed, name, rest) => {
  const call = promptCalledBy(typed, [{ name: 'tea', text: 'x' }, tea]);
  expect([call?.prompt.name, call?.rest]).toEqual([name, rest]);
});

test('any name becomes one that syncs, and that is kept as it is', () => {
  const anyName = fc.oneof(
    fc.string({ unit: 'binary', size: 'medium' }),
    fc.stringMatching(/^(con|[. /a])+$/),
  );
  fc.assert(
    fc.property(anyName, (given) => {
      const name = portableName(given) || 'x';
      expect([portableName(name), isFilePath(`prompts/${name}.md`)]).toEqual([name, true]);
    }),
    { seed: 1 },
  );
});

test('a prompt is saved, renamed and deleted, but never over a text that was not seen', async () => {
  const { library, write } = await scratchLibrary();
  await change(library, { after: tea });
  await expect(change(library, { after: { name: 'TEA TIME', text: 'x' } })).rejects.toThrow('already');
  await expect(change(library, { after: { name: '../up', text: 'x' } })).rejects.toThrow('A name');
  const renamed = { ...tea, name: 'tea' };
  await change(library, { before: tea, after: renamed });
  expect(readSavedPrompts(library)).toEqual([renamed]);

  write('library/prompts/tea.md', '\ufeffBy\r\nhand\r\n');
  await expect(change(library, { before: renamed })).rejects.toThrow('has changed');
  await change(library, { before: { name: 'tea', text: 'By\nhand' } });
  expect(readSavedPrompts(library)).toEqual([]);
});

test('a file that is not text, or is a link, is listed with its problem and harms no other', async () => {
  const { library, write } = await scratchLibrary();
  write('library/prompts/binary.md', Uint8Array.of(0x61, 0xff));
  write('library/prompts/good.MD', 'Good');
  write('library/prompts/.hidden.md', 'Hidden');
  symlinkSync(write('secret.txt', 'Secret'), join(library.root, 'prompts/link.md'));
  expect(readSavedPrompts(library).map(({ name, text, problem }) => [name, text, !!problem])).toEqual([
    ['binary', '', true],
    ['good', 'Good', false],
    ['link', '', true],
  ]);
});

test('presets become files once, whatever their names, and nothing is lost or overwritten', async () => {
  const { library, write } = await scratchLibrary();
  const settings = settingsFile(library.home, 'settings');
  const names = ['Terse', 'terse', 'Mine', '../Q: why?', '...', '長'.repeat(200)];
  const presets = names.map((name, n) => ({ name, text: `Text ${n}` }));
  write('library/prompts/Mine.md', 'By hand');
  // The second time is as after a kill that came before the settings were written.
  for (const _time of [1, 2]) {
    settings.set({ theme: 'dark', presets: [...presets, { name: 'No text' }] });
    await movePresets(library);
  }
  expect(readSavedPrompts(library).map(({ name, text }) => [name.replace(/\w{6}$/, '#'), text])).toEqual([
    ['-Q- why-', 'Text 3'],
    ['Mine', 'By hand'],
    ['Mine-#', 'Text 2'],
    ['#', 'Text 4'],
    ['Terse', 'Text 0'],
    ['terse-#', 'Text 1'],
    ['長'.repeat(50), 'Text 5'],
  ]);
  expect({ ...settings.store }).toEqual({ theme: 'dark', presets: [{ name: 'No text' }] });

  rmSync(join(library.root, 'prompts/Terse.md'));
  await movePresets(library);
  expect(readdirSync(join(library.root, 'prompts'))).toHaveLength(6);
});

test('presets stay in the settings while their files cannot be written', async () => {
  const { library } = await scratchLibrary();
  const settings = settingsFile(library.home, 'settings');
  settings.set({ presets: [tea] });
  mkdirSync(join(library.root, 'prompts/Tea time.md'), { recursive: true });
  await expect(movePresets(library)).rejects.toThrow();
  expect(settings.get('presets')).toEqual([tea]);
});

test('a backup holds prompts and presets, and a restore leaves out one that was deleted since', async () => {
  const [here, fresh] = [await scratchLibrary(), await scratchLibrary()];
  const terse = { name: 'Terse', text: 'Be terse.' };
  await change(here.library, { after: tea });
  settingsFile(here.library.home, 'settings').set({ presets: [terse] });
  const { path } = await backUp(here.library, scratchFolder());
  expect((await importPaths(fresh.library, [path])).report.others).toEqual({ 'saved prompt': 2 });
  expect(readSavedPrompts(fresh.library)).toEqual([tea, terse]);

  await change(here.library, { before: tea });
  const { report } = await importPaths(here.library, [path]);
  expect(report.leftOut).toMatchObject([{ kind: 'file', text: 'prompts/Tea time.md' }]);
  rmSync(join(here.library.root, 'prompts'), { recursive: true });
  await importPaths(here.library, [path]);
  expect(readSavedPrompts(here.library)).toEqual([tea, terse]);
});

test('prompts sync, with their deletions, and two rewrites are both kept', async () => {
  const { a, b, inTurn } = await twoMachines();
  const old = { name: 'old', text: 'Old' };
  for (const after of [tea, old]) await change(a.library, { after });
  await inTurn(a, b);
  await change(b.library, { before: old });
  await change(a.library, { before: tea, after: { ...tea, text: 'Green' } });
  await change(b.library, { before: tea, after: { ...tea, text: 'Black' } });
  await inTurn(a, b, a);
  expect(readSavedPrompts(a.library).map(({ text }) => text)).toEqual(['Black', 'Green']);
  expect(readSavedPrompts(b.library)).toEqual(readSavedPrompts(a.library));
});

test('the prompts of imported chats are found by their words: the latest first, whole, and no replies', async () => {
  const { library } = await libraryOf({
    Old: {
      date: '2020-01-01T00:00:00Z',
      texts: ['Prune the quince', 'Prune it in winter', 'And prune\nfigs?'],
    },
    New: ['Prune the quince', 'Yes', 'Water the figs', 'Prune figs too', '剪定の時期は'],
  });
  const find = (query) => pastPrompts(library.index, query);
  expect(find('prun')).toEqual(['Prune the quince', 'And prune\nfigs?']);
  expect(find('figs prune')).toEqual(['And prune\nfigs?']);
  expect(find('剪定')).toEqual(['剪定の時期は']);
  expect([find('winter'), find(''), find('"(')]).toEqual([[], [], []]);
});
