import * as fs from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { afterEach, expect, test, vi } from 'vitest';
import { messageLink } from '#shared/chat/message-link';
import { entryLine } from '#shared/note-parts';
import { chooseBackupFolder } from '../../store/backups/backup-places';
import { eraseWhatIsDue, withBackups } from '../../store/backups/erase-backups';
import { discardUnreadable, emptyTrash } from '../../store/library/erase';
import { reconcile } from '../../store/library/reconcile';
import { readChat } from '../../store/library/save';
import { editByHand, filesHolding, historyOf, withClock } from '../../store/test-support';
import { deleteChats } from '../../store/trash/trash';
import * as files from '../../system/files';
import { exportingLibrary, filesIn } from '../export/test-support';
import { importPaths } from '../import/import-paths';
import { backUpIfDue, backUpNow, chatsInBackup, listBackups, worthKeeping } from './daily';
import { restoreDaily } from './restore-daily';

const DAY = 86_400_000;
afterEach(() => vi.restoreAllMocks());

async function backedUpLibrary() {
  const scratch = await exportingLibrary();
  const { library, folder } = scratch;
  const backups = () => listBackups(library).backups;
  return {
    ...scratch,
    backups,
    stored: () => filesIn(join(folder, 'backups')),
    onDay: (day) => withClock(day * DAY, () => backUpIfDue(library)),
    pathOf: (id) => join(library.root, library.index.pathsOf(id)[0]),
    erase: (id) => deleteChats(library, [id]).then(() => emptyTrash(library)),
    restore: async (chat?, { id } = backups()[0]) =>
      (
        await restoreDaily(library, { id, chat }, (all, bringBack) =>
          importPaths(library, [all], { bringBack }),
        )
      ).report,
    async useDrive() {
      const drive = join(folder, 'drive');
      fs.mkdirSync(drive);
      await chooseBackupFolder(library, drive);
      return {
        drive,
        unplug: () => fs.renameSync(drive, `${drive}-away`),
        plug: () => fs.renameSync(`${drive}-away`, drive),
      };
    },
  };
}

const quoting = (id, words) => ({
  title: 'Asker',
  history: [
    { role: 'user', content: 'What did I say?' },
    { role: 'tool', name: 'read_past_chat', content: JSON.stringify({ id, title: 'T', text: words }) },
    { role: 'assistant', content: 'Found it.' },
  ],
});

/** A chat that has left every kind of trace, beside one that quotes it. */
async function withTraces({ have, write }) {
  const attachments = [{ name: 'a.txt', media_type: 'text/plain', bytes: 'quokka file' }];
  const chat = await have({
    title: 'quokka title',
    history: [{ role: 'user', content: 'quokka', attachments }],
  });
  const asker = await have(quoting(chat.id, 'quokka quoted'));
  // The first release also quoted what a chat had quoted.
  const again = `# Asker\n\ntool: quokka quoted`;
  const sources = [{ url: messageLink(asker.id, asker.messages[0].id) }];
  await have({ history: [{ role: 'tool', name: 'read_past_chat', content: again, sources }] });
  write('library/memory/daily/2027-01-02.md', `Mine.\n\n${entryLine('quokka noted', 'p', chat.id)}\n`);
  write(`library/beside/${chat.id}.jsonl`, 'quokka beside');
  return { chat, asker };
}

test('one backup a day, which stores only what changed and writes nothing in the library', async () => {
  const scratch = await backedUpLibrary();
  const { library, have, write, backups, stored, onDay } = scratch;
  await onDay(0);
  expect(backups()).toEqual([]);
  const [first] = await Promise.all(
    range(5).map((n) => have({ title: `C${n}`, history: historyOf(`q${n}`) })),
  );
  write('library/a-later-folder/x.md', 'unforeseen');
  const inLibrary = filesIn(library.root);
  await onDay(0);
  await onDay(0);
  expect(backups()).toMatchObject([{ chats: 5, failed: [], isOwn: true }]);
  expect(filesIn(library.root)).toEqual(inLibrary);
  expect(Object.values(stored())).toContain('unforeseen');

  const added = async (day) => {
    const before = stored();
    await onDay(day);
    return Object.entries(stored()).flatMap(([path, text]) => (before[path] === text ? [] : text));
  };
  expect(await added(1)).toEqual([expect.stringContaining('backscroll_daily')]);
  await editByHand(scratch, first.id, (file) => file.history.push({ role: 'assistant', content: 'more' }));
  // The backup, one list and the chat.
  expect(await added(2)).toHaveLength(3);
});

test('rotation keeps 7 days, 4 weeks and 6 months, and a long absence costs none', () => {
  const times = range(400).map((day) => ({ time: new Date(2027, 5, 15 - day, 12).toISOString() }));
  let kept = [];
  for (const each of times.toReversed()) kept = worthKeeping([each, ...kept]);
  expect(kept.slice(0, 7)).toEqual(times.slice(0, 7));
  expect(kept.length).toBeLessThanOrEqual(15);
  expect(new Set(kept.map(({ time }) => new Date(time).getMonth())).size).toBe(6);
  expect(worthKeeping([{ time: '2030-01-01T12:00:00.000Z' }, ...kept]).length).toBeGreaterThan(11);
});

test('a version goes with the last backup that held it, also in a folder that was used before', async () => {
  const { write, folder, onDay, backups, useDrive } = await backedUpLibrary();
  // The first seven are of one week and one month.
  const day = (n) => onDay(n + (new Date(2027, 2, 4, 12).getTime() - Date.now()) / DAY);
  write('library/memory/MEMORY.md', 'first wording');
  await day(0);
  await useDrive();
  write('library/memory/MEMORY.md', 'second wording');
  for (const n of range(1, 7)) await day(n);
  expect(filesHolding({ folder: join(folder, 'backups') }, 'first wording')).toHaveLength(1);
  await day(7);
  expect(backups()).toHaveLength(7);
  expect(fs.readdirSync(join(folder, 'backups'))).toEqual([]);
});

test('one chat comes back, whether it was corrupted, cut by hand or deleted', async () => {
  const scratch = await backedUpLibrary();
  const { library, have, restore, pathOf, backups, onDay } = scratch;
  const attachments = [{ name: 'a.txt', media_type: 'text/plain', bytes: 'attached' }];
  const corrupted = await have({ title: 'Rye', history: historyOf('rye?', 'yes') });
  const cut = await have({ title: 'Oat', history: historyOf('oat?', 'sure') });
  const lost = await have({ title: 'Spelt', history: [{ role: 'user', content: 'spelt?', attachments }] });
  const trashed = await have({ title: 'Corn', history: historyOf('corn?') });
  await onDay(0);
  // In place, as a failing disk or an editor would.
  fs.writeFileSync(pathOf(corrupted.id), '\0\0\0', { flag: 'r+' });
  await editByHand(scratch, cut.id, (file) => file.history.pop());
  fs.rmSync(pathOf(lost.id));
  fs.rmSync(join(library.root, 'attachments'), { recursive: true });
  await deleteChats(library, [trashed.id]);
  await onDay(1);
  const older = backups()[1];
  expect(chatsInBackup(library, older.id, 'SPE').chats).toMatchObject([{ title: 'Spelt', isHere: false }]);

  for (const chat of [corrupted, cut, trashed]) {
    expect(await restore(chat.id, older)).toMatchObject({ failed: [] });
    expect((await readChat(library, chat.id)).messages).toEqual(chat.messages);
  }
  expect(library.index.has(lost.id)).toBe(false);
  await restore(lost.id, older);
  expect(Object.values(filesIn(join(library.root, 'attachments')))).toEqual(['attached']);
});

test('all comes back on another computer, where erasing then reaches the backups that it came from', async () => {
  const [old, fresh] = [await backedUpLibrary(), await backedUpLibrary()];
  const { chat } = await withTraces(old);
  old.write('library/memory/MEMORY.md', '- Lives in Ghent.\n');
  const { drive } = await old.useDrive();
  await old.onDay(0);
  await chooseBackupFolder(fresh.library, drive);
  expect(fresh.backups()).toMatchObject([{ isOwn: false }]);
  expect(await fresh.restore()).toMatchObject({ added: 3, failed: [] });
  expect(filesIn(fresh.library.root)).toMatchObject({ 'memory/MEMORY.md': '- Lives in Ghent.\n' });
  await fresh.erase(chat.id);
  expect(filesHolding({ folder: drive }, 'quokka')).toEqual([]);
});

test('restoring all offers a line that was removed since, and does not bring it back unasked', async () => {
  const { have, write, onDay, restore } = await backedUpLibrary();
  await have({ history: historyOf('q') });
  write('library/memory/MEMORY.md', '- Old.\n- Kept.\n');
  await onDay(0);
  const note = write('library/memory/MEMORY.md', '- Kept.\n');
  expect((await restore()).leftOut).toMatchObject([{ kind: 'line', text: '- Old.' }]);
  expect(fs.readFileSync(note, 'utf8')).toBe('- Kept.\n');
});

test('a chat that was private through another comes back private on its own', async () => {
  const { library, have, onDay, restore, pathOf } = await backedUpLibrary();
  const origin = await have({ private: true, history: historyOf('q') });
  const fork = await have({ origins: [origin.id], history: historyOf('q', 'a') });
  await onDay(0);
  for (const { id } of [origin, fork]) fs.rmSync(pathOf(id));
  await restore(fork.id);
  expect((await readChat(library, fork.id)).private).toBe(true);
});

test('erasing takes a chat and its traces out of every backup, and leaves the rest restorable', async () => {
  const scratch = await backedUpLibrary();
  const { library, folder, onDay, backups, restore, pathOf } = scratch;
  const { chat, asker } = await withTraces(scratch);
  await onDay(0);
  await deleteChats(library, [chat.id]);
  await onDay(1);
  await emptyTrash(library);
  expect(filesHolding({ folder: join(folder, 'backups') }, 'quokka')).toEqual([]);
  expect(backups()).toMatchObject([{ chats: 2 }, { chats: 2 }]);

  fs.rmSync(pathOf(asker.id));
  fs.rmSync(join(library.root, 'memory'), { recursive: true });
  expect(await restore(undefined, backups()[1])).toMatchObject({ added: 1, failed: [] });
  expect((await readChat(library, asker.id)).messages.at(-1).content).toBe('Found it.');
  expect(filesIn(library.root)['memory/daily/2027-01-02.md']).toBe('Mine.\n\n');
});

test('erasing a file that could not be read takes its copies, and no sound version, out of the backups', async () => {
  const scratch = await backedUpLibrary();
  const { library, folder, have, write, onDay, pathOf } = scratch;
  const { id } = await have({ history: historyOf('ryeberry') });
  const path = library.index.pathsOf(id)[0];
  await onDay(0);
  const sound = fs.readFileSync(pathOf(id));
  write(`library/${path}`, '{"quokka garbled');
  write('library/chats/stray.json', '{"quokka stray');
  await onDay(1);
  for (const each of [path, 'chats/stray.json']) await discardUnreadable(library, each);
  write(`library/${path}`, sound.toString());
  await onDay(2);
  await emptyTrash(library);
  expect(filesHolding({ folder }, 'quokka')).toEqual([]);
  expect(scratch.backups().map(({ chats }) => chats)).toEqual([1, 0, 1]);
});

test('erasing waits for a drive that is away, whose folder is never made anew', async () => {
  const scratch = await backedUpLibrary();
  const { library, onDay, erase } = scratch;
  const { chat } = await withTraces(scratch);
  const { drive, unplug, plug } = await scratch.useDrive();
  await onDay(0);
  unplug();
  await erase(chat.id);
  await expect(onDay(1)).rejects.toMatchObject({ code: 'backupFolderMissing' });
  expect(fs.existsSync(drive)).toBe(false);
  expect(listBackups(library).erasingIn).toMatchObject([{ isAway: true }]);
  plug();
  expect(chatsInBackup(library, scratch.backups()[0].id, 'quokka').total).toBe(0);
  await eraseWhatIsDue(library.home);
  expect(filesHolding({ folder: drive }, 'quokka')).toEqual([]);
  expect(listBackups(library).erasingIn).toEqual([]);
});

test('erasing does not wait for a backup under way, which finishes it', async () => {
  const scratch = await backedUpLibrary();
  const { chat } = await withTraces(scratch);
  const held = () => filesHolding({ folder: join(scratch.folder, 'backups') }, 'quokka');
  await scratch.onDay(0);
  await withBackups(scratch.library.home, async () => {
    await scratch.erase(chat.id);
    expect(held()).not.toEqual([]);
  });
  expect(held()).toEqual([]);
});

test('what another computer erased in a shared folder goes at the next backup', async () => {
  const { library, have, write, onDay, pathOf, stored } = await backedUpLibrary();
  const { id } = await have({ history: historyOf('quokka') });
  await onDay(0);
  fs.rmSync(pathOf(id));
  write(`library/deleted/${id}.json`, { time: '', messages: [], erased: true });
  await reconcile(library);
  await onDay(1);
  expect(JSON.stringify(stored())).not.toContain('quokka');
});

/** From some write on, the backups' drive takes no more, as when it is full or the app has been killed. */
function failingAfter(writes) {
  const { replaceFile } = files;
  const spy = vi.spyOn(files, 'replaceFile').mockImplementation(async (path, ...rest) => {
    if (path.includes('backups') && writes-- <= 0) throw Object.assign(new Error('full'), { code: 'ENOSPC' });
    return replaceFile(path, ...rest);
  });
  return () => spy.mockRestore() ?? writes < 0;
}

test('a backup that fails at any write is not listed and leaves nothing', async () => {
  const scratch = await backedUpLibrary();
  await withTraces(scratch);
  for (let writes = 0; ; writes++) {
    const stop = failingAfter(writes);
    await backUpNow(scratch.library).catch(() => {});
    if (!stop()) return expect([writes > 7, scratch.backups().length]).toEqual([true, 1]);
    expect(scratch.stored()).toEqual({});
  }
});

test.each([0, 2, 4])(
  'erasing that stops after %i writes restores nothing erased, and is finished',
  async (writes) => {
    const scratch = await backedUpLibrary();
    const { library, folder, onDay, restore, pathOf } = scratch;
    const { chat, asker } = await withTraces(scratch);
    await onDay(0);
    await onDay(1);
    const stop = failingAfter(writes);
    await scratch.erase(chat.id);
    fs.rmSync(pathOf(asker.id));
    expect(await restore()).toMatchObject({ added: 1, failed: [] });
    expect(stop()).toBe(true);
    fs.rmSync(join(library.root, 'beside'), { recursive: true });
    await eraseWhatIsDue(library.home);
    expect(filesHolding({ folder }, 'quokka')).toEqual([]);
  },
);

test('a damaged copy is reported, costs only itself, and is made again by the next backup', async () => {
  const { folder, have, onDay, restore, pathOf, backups } = await backedUpLibrary();
  const [rye] = [await have({ history: historyOf('ryeberry') }), await have({ history: historyOf('oat') })];
  await onDay(0);
  const copyOf = () => filesHolding({ folder: join(folder, 'backups') }, '"content": "ryeberry"')[0];
  const copy = copyOf();
  fs.writeFileSync(copy, '#', { flag: 'r+' });
  expect(await restore()).toMatchObject({
    unchanged: 1,
    failed: [{ reason: expect.stringContaining('damaged') }],
  });
  await onDay(1);
  fs.rmSync(pathOf(rye.id));
  expect(await restore(rye.id, backups()[1])).toMatchObject({ added: 1, failed: [] });
});

test('a folder that cannot be read keeps its earlier copies, and the backup says so', async () => {
  const { library, folder, have, onDay, backups } = await backedUpLibrary();
  await have({ history: historyOf('q') });
  await onDay(0);
  fs.renameSync(join(library.root, 'chats'), join(folder, 'elsewhere'));
  fs.symlinkSync(join(folder, 'unplugged'), join(library.root, 'chats'));
  await onDay(1);
  expect(backups()[0]).toMatchObject({ chats: 1, failed: [{ source: 'chats' }] });
});
