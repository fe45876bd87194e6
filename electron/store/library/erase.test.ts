import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, range } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../features/sync/test-support';
import { openLibraryAt } from '../../hosts/library';
import { findHome } from '../../system/home';
import { chatFrom, historyOf, tracesIn } from '../test-support';
import { deleteChats, trashedIds } from '../trash/trash';
import { emptyTrash, eraseChats, finishErasing } from './erase';
import { reconcile } from './reconcile';
import { createChat } from './save';

const idOf = (number) => String(number).padStart(16, '0');

/** Twenty chats, of which the first `count` hold the marker and are in the Trash. */
async function withTrash(folder, count) {
  const library = await openLibraryAt(findHome(folder));
  onTestFinished(() => library.close());
  for (const number of range(20)) {
    const history = historyOf(number < count ? 'Zanzibarian' : 'Bread');
    await createChat(library, chatFrom({ id: idOf(number), history }));
  }
  await deleteChats(library, range(count).map(idOf));
  return {
    library,
    traces: () => tracesIn(folder, 'anzibar'),
  };
}

test('erasing that is cut short is finished by the next look at the library, and takes no more', async () => {
  const { library, traces } = await withTrash(scratchFolder(), 10);
  await expect(emptyTrash(library, [() => Promise.reject(new Error('Killed'))])).rejects.toThrow('Killed');
  expect(trashedIds(library)).toEqual([]);
  await deleteChats(library, [idOf(15)]);
  await reconcile(library);
  expect([traces(), trashedIds(library)]).toEqual(['', [idOf(15)]]);
});

test('erasing that a reader holds up is finished once it has gone', async () => {
  const { library, traces } = await withTrash(scratchFolder(), 1);
  const reader = await openLibraryAt(library.home);
  onTestFinished(() => reader.close());
  reader.index.exec('BEGIN; SELECT * FROM chats');
  library.index.exec('PRAGMA busy_timeout = 0');
  await expect(eraseChats(library, [idOf(0)])).rejects.toThrow('still reading');
  reader.index.exec('COMMIT');
  await reconcile(library);
  expect(traces()).toBe('');
});

test.runIf(process.env.BACKSCROLL_TEST_MOUNTS).each([1, 10])(
  'erasing %i chats on a full disk is finished by the time that there is room',
  async (count) => {
    const drive = join(scratchFolder(), 'drive');
    mkdirSync(drive);
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=12m', 'tmpfs', drive]);
    onTestFinished(() => void spawnSync('umount', ['--lazy', drive]));
    const { library, traces } = await withTrash(drive, count);
    library.index.get('PRAGMA wal_checkpoint(TRUNCATE)');
    attempt(() => writeFileSync(join(drive, 'filler'), Buffer.alloc(2 ** 24)));
    await emptyTrash(library).catch(() => {});
    rmSync(join(drive, 'filler'));
    await reconcile(library);
    expect([traces(), trashedIds(library), library.index.stamps().size]).toEqual(['', [], 20 - count]);
  },
);

// Automatic sync follows the feed, and does both of these, so it would set itself off for ever.
test('deleting nothing, and failing again to erase, tell the feed nothing', async () => {
  const { library } = await withTrash(scratchFolder(), 1);
  const failing = [() => Promise.reject(new Error('Stuck'))];
  const heard = [];
  library.feed.on('change', ({ type }) => heard.push(type));
  await expect(emptyTrash(library, failing)).rejects.toThrow('Stuck');
  await expect(finishErasing(library, failing)).rejects.toThrow('Stuck');
  await deleteChats(library, []);
  expect(heard).toEqual(['lists']);
});
