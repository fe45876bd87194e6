import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openLibraryAt } from '../../hosts/library';
import { chatFrom, historyOf, scratchLibrary } from '../test-support';
import { deleteChats } from '../trash/trash';
import { adoptLibrary, moveLibrary, tidyAfterMove } from './move';
import { reconcile } from './reconcile';
import { createChat, editChat, readChat } from './save';

/** Stands in for a kill: from the given step on, nothing that changes a file works. */
const fuse = vi.hoisted(() => ({ steps: Number.POSITIVE_INFINITY }));
vi.mock('node:fs/promises', async (original) => {
  const real = await original<Record<string, (...args: unknown[]) => unknown>>();
  const fused = ['open', 'mkdir', 'rename', 'rm', 'rmdir', 'utimes'].map((name) => [
    name,
    async (...args) => (fuse.steps-- > 0 ? real[name](...args) : Promise.reject(new Error('Killed'))),
  ]);
  return { ...real, ...Object.fromEntries(fused) };
});

async function stocked(count = 3) {
  const scratch = await scratchLibrary();
  for (let n = 0; n < count; n++)
    scratch.write(`library/chats/${n}.json`, { title: `Chat ${n}`, history: historyOf('Hi') });
  scratch.write('library/attachments/a/b.png', 'picture');
  await reconcile(scratch.library);
  const to = join(scratch.folder, 'elsewhere');
  mkdirSync(to);
  return { ...scratch, from: scratch.library.root, to: realpathSync(to) };
}

test('a move takes everything, with its times and links, and indexes nothing again', async () => {
  const { library, from, to, write } = await stocked();
  utimesSync(write('library/trash/old.json', '{}'), 1000, 2000);
  write('notes.txt', 'outside');
  symlinkSync('../../notes.txt', join(from, 'trash/link'));
  expect(await moveLibrary(library, to)).toBe(0);
  expect([library.root, existsSync(from)]).toEqual([to, false]);
  expect(readdirSync(to).sort()).toEqual(['attachments', 'chats', 'library.json', 'trash']);
  expect(statSync(join(to, 'trash/old.json')).mtimeMs).toBe(2_000_000);
  expect(readFileSync(join(to, 'trash/link'), 'utf8')).toBe('outside');
  expect(await reconcile(library)).toBe(0);
});

test('a move that is cut off at any step leaves one whole library, and is tidied up', async () => {
  let steps = 0;
  for (let isDone = false; !isDone; steps++) {
    const { library, from, to, rows } = await stocked(2);
    fuse.steps = steps;
    await moveLibrary(library, to).catch(() => {});
    isDone = fuse.steps > 0;
    fuse.steps = Number.POSITIVE_INFINITY;

    await tidyAfterMove(library);
    await reconcile(library);
    expect(rows()).toHaveLength(2);
    expect(readFileSync(join(library.root, 'attachments/a/b.png'), 'utf8')).toBe('picture');
    expect(existsSync(join(to, '.backscroll-moving'))).toBe(false);
    if (library.root === to) expect(existsSync(join(from, 'chats/0.json'))).toBe(false);
  }
  expect(steps).toBeGreaterThan(20);
}, 60_000);

test('nothing that another writer does during a move is lost', async () => {
  const { library, from, to, rows } = await stocked(200);
  const other = await openLibraryAt(library.home);
  onTestFinished(() => other.close());
  const [edited, deleted] = rows();
  let isMoving = true;
  let made = 0;
  const moving = moveLibrary(library, to).finally(() => {
    isMoving = false;
  });
  await deleteChats(other, [deleted.id]);
  do {
    const id = String(++made).padStart(16, '0');
    await createChat(other, chatFrom({ id, history: historyOf('New') }));
    await editChat(other, edited.id, [{ type: 'set', fields: { title: `Edit ${made}` } }]);
  } while (isMoving);
  expect(await moving).toBe(0);
  await reconcile(library);
  expect(rows()).toHaveLength(199 + made);
  expect((await readChat(library, edited.id)).title).toBe(`Edit ${made}`);
  expect([other.root, existsSync(from)]).toEqual([to, false]);
});

test('a folder with other things in it gets a subfolder; the library itself or another is refused', async () => {
  const { library, from, to, write, folder } = await stocked();
  write('second/library.json', { format: 1 });
  await expect(moveLibrary(library, join(from, 'chats'))).rejects.toThrow('outside the library');
  await expect(moveLibrary(library, join(folder, 'second'))).rejects.toThrow('is a library already');
  writeFileSync(join(to, 'tax.pdf'), 'mine');
  await moveLibrary(library, to);
  expect(readdirSync(to).sort()).toEqual(['Backscroll library', 'tax.pdf']);
  await expect(moveLibrary(library, to)).rejects.toThrow('there already');
});

test('a library that goes missing in mid-move is not replaced by the part that was copied', async () => {
  const { library, from, to } = await stocked(100);
  const unplug = (copied) => copied > 0 && rmSync(from, { recursive: true, force: true });
  await expect(moveLibrary(library, to, unplug)).rejects.toThrow('is missing');
  expect([library.root, readdirSync(to)]).toEqual([from, []]);
});

test('a missing library can be pointed to, but not a folder that is no library', async () => {
  const { library, from, to, folder, write, rows } = await stocked();
  renameSync(from, join(folder, 'found'));
  write('elsewhere/library.json', { name: 'An Arduino library' });
  await expect(adoptLibrary(library, to)).rejects.toThrow('not a Backscroll library');
  await adoptLibrary(library, join(folder, 'found'));
  await reconcile(library);
  expect([library.root, rows().length]).toEqual([join(folder, 'found'), 3]);
});
