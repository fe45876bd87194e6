// What differs on Windows and macOS. Most of these can fail only there, or with `npm run test:windows`.
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { backUp } from '../features/backup/backup';
import { leftOutBy } from '../features/capture/settings';
import { openLibraryAt } from '../hosts/library';
import { search } from '../search/search';
import { isLeftover, replaceFile, stampOf } from '../system/files';
import { rename } from '../system/held-files';
import { moveLibrary } from './library/move';
import { reconcile } from './library/reconcile';
import { discardVectors, vectorsOf } from './meaning/vectors';
import { filesHolding, historyOf, scratchLibrary } from './test-support';

const onWindows = test.runIf(process.platform === 'win32');
const withoutCase = test.runIf(process.platform !== 'linux');

test('a file is replaced once its reader lets go', async () => {
  const { write } = await scratchLibrary();
  const path = write('note.md', 'old');
  const reader = openSync(path, 'r');
  const moved = rename(write('other.md', 'new'), path);
  setTimeout(() => closeSync(reader), 50);
  await moved;
  expect(readFileSync(path, 'utf8')).toBe('new');
});

onWindows('a save that has to wait does not write over what was saved meanwhile', async () => {
  const { folder, write } = await scratchLibrary();
  const path = write('note.md', 'old');
  const editor = openSync(path, 'r+');
  const saved = replaceFile(path, 'ours', stampOf(path));
  setTimeout(() => {
    writeFileSync(editor, 'theirs');
    closeSync(editor);
  }, 300);
  await expect(saved).rejects.toMatchObject({ code: 'fileChanged' });
  expect([readFileSync(path, 'utf8'), readdirSync(folder).some(isLeftover)]).toEqual(['theirs', false]);
});

test('caches that an idle process has open are replaced, and keep no words', async () => {
  const scratch = await scratchLibrary();
  const { library, write } = scratch;
  write('library/chats/a.json', { title: 'Zebrawood', history: historyOf('Hi') });
  await reconcile(library);
  const idle = await openLibraryAt(library.home);
  onTestFinished(() => idle.close());
  vectorsOf(idle).run("INSERT INTO passages VALUES (1, 1, 'Zebrawood', '', x'00')");

  write('library/chats/a.json', { title: 'Maple', history: historyOf('Hi') });
  library.keeper.markDamaged();
  await reconcile(library);
  discardVectors(library);
  expect(filesHolding(scratch, 'Zebrawood')).toEqual([]);

  expect(await idle.withIndex(() => search(idle.index, 'maple', {}, 9).total)).toBe(1);
  expect(vectorsOf(idle).all('SELECT * FROM passages')).toEqual([]);
  expect(readdirSync(library.home.cache).filter((name) => !/-(wal|shm)$/.test(name))).toHaveLength(2);
});

onWindows('a backup to a drive that is not there says so', async () => {
  const { library } = await scratchLibrary();
  const drive = [...'QRSTUV'].map((letter) => `${letter}:\\`).find((each) => !existsSync(each));
  await expect(backUp(library, `${drive}backups\\new`)).rejects.toThrow(`${drive} is not there`);
});

test('a chat or a note whose name changes only in case is indexed once', async () => {
  const { library, write, rows } = await scratchLibrary();
  const names = [
    ['chats/trip.json', 'chats/Trip.json'],
    ['memory/plans.md', 'memory/Plans.md'],
  ];
  write('library/chats/trip.json', { id: '0123456789abcdef', title: 'Trip', history: historyOf('Hi') });
  write('library/memory/plans.md', 'Plans');
  await reconcile(library);
  // By way of another name, since Wine ignores a change of case alone.
  for (const [from, to] of names) {
    renameSync(join(library.root, from), join(library.root, 'moving'));
    renameSync(join(library.root, 'moving'), join(library.root, to));
  }
  await reconcile(library, { only: names.flat() });
  expect([...library.index.stamps().keys()].sort()).toEqual(['chats/Trip.json', 'memory/Plans.md']);
  expect([rows().length, await reconcile(library)]).toEqual([1, 0]);
});

test('a folder that is left out is known by way of a link too, even once it is gone', async () => {
  const { library, folder } = await scratchLibrary();
  const link = join(folder, 'link');
  symlinkSync(library.root, link);
  const [linked, real] = [join(link, 'gone'), join(library.root, 'gone')];
  expect(leftOutBy({ tools: {}, leftOut: [linked] }, join(real, 'app'))).toBe(linked);
  expect(leftOutBy({ tools: {}, leftOut: [real] }, linked)).toBe(real);
});

withoutCase('a folder is known under any spelling', async () => {
  const { library, folder } = await scratchLibrary();
  const work = join(folder, 'Café');
  const session = join(work.toUpperCase().normalize('NFD'), 'app');
  expect(leftOutBy({ tools: {}, leftOut: [work] }, session)).toBe(work);
  expect(leftOutBy({ tools: {}, leftOut: [work] }, `${work}s`)).toBeUndefined();
  await expect(moveLibrary(library, join(folder, 'LIBRARY'))).rejects.toMatchObject({
    code: 'folderInsideLibrary',
  });
});
