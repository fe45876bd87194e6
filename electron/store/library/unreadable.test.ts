import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { noop } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { backUp } from '../../features/backup/backup';
import { sync } from '../../features/sync/sync';
import { scratchFolder, twoMachines } from '../../features/sync/test-support';
import { attachReply, attachWaitingReplies } from '../replies/checkpoints';
import { chatFrom, historyOf, scratchLibrary } from '../test-support';
import { deleteChats, restoreChats, trashedIds } from '../trash/trash';
import { listTrash } from '../trash/trash-index';
import { discardUnreadable, emptyTrash } from './erase';
import { reconcile } from './reconcile';
import { createChat, readChat } from './save';
import { followLibrary } from './watch';

const NOBODY = 65534;
const [MAY, JUNE] = ['00000000000000aa', '00000000000000bb'];

async function withMonths(scratch) {
  const { library, rows } = scratch;
  await createChat(library, chatFrom({ id: MAY, title: 'May', date: '2026-05-09', history: historyOf('a') }));
  await createChat(
    library,
    chatFrom({ id: JUNE, title: 'June', date: '2026-06-09', history: historyOf('b') }),
  );
  const path = library.index.pathsOf(MAY)[0];
  return {
    ...scratch,
    path,
    file: join(library.root, path),
    month: join(library.root, dirname(path)),
    titles: () => rows().map(({ title }) => title),
    problems: () => library.index.unreadableFiles().map(({ path }) => path),
  };
}

/** Root may read anything. */
async function withoutPrivilege(folder, work) {
  if (process.getuid() !== 0) return work();
  execFileSync('chown', ['-R', `${NOBODY}`, folder]);
  process.seteuid(NOBODY);
  try {
    return await work();
  } finally {
    process.seteuid(0);
  }
}

const retitle = (file) => writeFileSync(file, readFileSync(file, 'utf8').replace('"May"', '"Mayday"'));

function follow(library, changed = noop) {
  library.feed.on('change', (change) => changed(change.ids));
  onTestFinished(followLibrary(library, { problem: noop }));
}

test.runIf(process.platform !== 'win32').each(['file', 'month'])(
  'a %s that cannot be read for a while is reported, never looks missing, and is read again',
  async (which) => {
    const scratch = await withMonths(await scratchLibrary());
    const { library, folder, file, path, titles, problems } = scratch;
    retitle(file);
    await withoutPrivilege(folder, async () => {
      chmodSync(scratch[which], 0);
      await reconcile(library);
      expect([titles(), problems()]).toEqual([['June', 'May'], [which === 'file' ? path : dirname(path)]]);
      await expect(readChat(library, MAY)).rejects.toThrow(/is unreadable.*permissions/);
      await expect(deleteChats(library, [MAY])).rejects.toThrow('is unreadable');
      expect((await readChat(library, JUNE)).title).toBe('June');
    });
    // For root the failure has passed already, with no change to any stamp.
    if (process.getuid() !== 0) chmodSync(scratch[which], 0o700);
    await reconcile(library);
    expect([(await readChat(library, MAY)).title, problems()]).toEqual(['Mayday', []]);
  },
);

test('a linked folder is indexed once, watched and backed up, and links that loop harm only themselves', async () => {
  const { library, month, file, titles, problems, path } = await withMonths(await scratchLibrary());
  const elsewhere = join(scratchFolder(), 'may');
  renameSync(month, elsewhere);
  symlinkSync(elsewhere, month);
  for (const [name, target] of Object.entries({ self: 'self', up: '..', '0-alias': '2026-06' }))
    symlinkSync(target, join(library.root, 'chats', name));
  library.keeper.markDamaged();
  await reconcile(library);
  const loops = ['chats/self', 'chats/up'];
  expect([titles(), problems(), library.index.pathsOf(JUNE).length]).toEqual([['June', 'May'], loops, 1]);

  const report = await backUp(library, scratchFolder());
  expect(report.failed.map(({ source }) => source)).toEqual(loops);
  expect(readFileSync(report.path, 'latin1')).toContain(path);

  await new Promise((resolve) => follow(library, resolve));
  retitle(file);
  await expect.poll(titles).toEqual(['June', 'Mayday']);
});

test('chats behind a link that leads nowhere for a while stay on every computer, and return by themselves', async () => {
  const { a, b, inTurn } = await twoMachines();
  const { library, month, titles, problems } = await withMonths(a);
  const drive = join(scratchFolder(), 'may');
  renameSync(month, drive);
  symlinkSync(drive, month);
  await inTurn(a, b);
  renameSync(drive, `${drive}-away`);
  expect((await sync(library)).failed).toMatchObject([{ source: 'chats/2026-05' }]);
  await expect(readChat(library, MAY)).rejects.toThrow('link to something that is missing');
  await b.sync();
  expect([titles(), b.rows().length]).toEqual([['June', 'May'], 2]);

  await new Promise((resolve) => follow(library, resolve));
  renameSync(`${drive}-away`, drive);
  await expect.poll(problems, { timeout: 20_000 }).toEqual([]);
});

test('all that is in the Trash is listed and can be restored, whatever its name', async () => {
  const { library, file, path, write, titles, problems } = await withMonths(await scratchLibrary());
  const whole = readFileSync(file, 'utf8');
  writeFileSync(file, whole.slice(0, -9));
  await reconcile(library);
  await discardUnreadable(library, path);
  write('library/trash/unreadable-1-old.json', { title: 'Healthy', history: historyOf('c') });
  write('library/trash/00000000000000cc.json', '{');
  const rows = listTrash(library);
  expect([rows.length, problems()]).toEqual([3, []]);
  expect(rows.map(({ title }) => title).sort()).toEqual([
    'Healthy',
    'Unreadable file 00000000000000cc.json',
    `Unreadable file ${path.split('/').at(-1)}`,
  ]);

  await restoreChats(library, trashedIds(library));
  expect(readdirSync(join(library.root, 'trash'))).toEqual([]);
  expect([titles().sort(), problems()]).toEqual([
    ['Healthy', 'June'],
    ['chats/00000000000000cc.json', path],
  ]);
  expect(readFileSync(file, 'utf8')).toBe(whole.slice(0, -9));

  // It was mended after the dialog had listed it.
  writeFileSync(file, whole);
  await discardUnreadable(library, path);
  await emptyTrash(library);
  expect([existsSync(file), titles()]).toEqual([true, expect.arrayContaining(['May'])]);
});

test('a reply that ends while its file is away joins the chat when that returns', async () => {
  const { library, file, folder } = await withMonths(await scratchLibrary());
  const { leaf } = await readChat(library, MAY);
  renameSync(file, join(folder, 'away'));
  await attachReply(library, {
    chat: MAY,
    message: { id: 'late', parent: leaf, role: 'assistant', content: 'z' },
  });
  renameSync(join(folder, 'away'), file);
  await attachWaitingReplies(library, [MAY]);
  expect((await readChat(library, MAY)).leaf).toBe('late');
});

test('an import goes on past a chat that is out of reach, and does not double it', async () => {
  const { library, importing, rows } = await scratchLibrary();
  const chatOf = (title, ...texts) => ({
    title,
    date: `2026-0${title.length}-09`,
    history: historyOf(...texts),
  });
  await importing(chatOf('Herbs', 'Basil?'));
  const file = join(library.root, library.index.pathsOf(rows()[0].id)[0]);
  renameSync(file, `${file}.away`);
  symlinkSync(file, file);
  const report = await importing([chatOf('Herbs', 'Basil?', 'Sun.'), chatOf('Tea', 'Green?')]);
  expect([report.added, report.failed.length, rows().length]).toEqual([1, 1, 2]);
});
