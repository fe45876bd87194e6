import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatgptConversation, zipOf } from '../../formats/test-support';
import { emptyTrash } from '../../store/library/erase';
import { createChat, editChat, readChat } from '../../store/library/save';
import { anyChat, historyOf } from '../../store/test-support';
import { deleteChats, trashedIds } from '../../store/trash/trash';
import { exportingLibrary, filesIn } from '../export/test-support';
import { saidIn } from '../import/test-support';
import { BACKUP_MARKER, backUp } from './backup';

const prompt = (content) => [{ type: 'prompt', message: { id: content, role: 'user', content } }];

/** The marker holds a library's own id, which a restore does not take over. */
const contentsOf = ({ library }) => ({ ...filesIn(library.root), 'library.json': undefined });

test('a backup restores a library byte for byte, and a second time changes nothing', () =>
  fc.assert(
    fc.asyncProperty(fc.array(anyChat, { minLength: 4, maxLength: 10 }), async (chats) => {
      const [from, to] = [await exportingLibrary(), await exportingLibrary()];
      const ids = chats.map((_, n) => String(n).padStart(16, '0'));
      for (const [n, chat] of chats.entries()) await createChat(from.library, { ...chat, id: ids[n] });
      await deleteChats(from.library, [ids[0]]);
      await emptyTrash(from.library);
      await deleteChats(from.library, [ids[1]]);
      // Attachments that look like transcripts must stay attachments.
      const transcript = JSON.stringify([chatgptConversation('c', 'Attached', ['Q', 'A'])]);
      const attachments = [
        { name: 'a.json', media_type: 'application/json', bytes: transcript },
        {
          name: 'a.zip',
          media_type: 'application/zip',
          bytes: await zipOf({ 'conversations.json': transcript }),
        },
      ];
      await from.have({ history: [{ role: 'user', content: 'Files', attachments }] });
      await from.have({ title: 'Nothing said yet', history: [] });
      from.write('library/chats/broken.json', '{"history": [');
      from.write('library/memory/MEMORY.md', 'Tea\r\n');
      from.write('library/memory/daily/2026-01-02.md', '');
      from.write('library/skills/bake/SKILL.md', '---\nname: bake\n---\n');

      const { path } = await backUp(from.library, from.out);
      expect(await to.importPath(path)).toMatchObject({ added: chats.length - 1, failed: [] });
      expect(contentsOf(to)).toEqual(contentsOf(from));
      expect(await to.importPath(path)).toMatchObject({ added: 0, updated: 0, failed: [] });
      expect(contentsOf(to)).toEqual(contentsOf(from));
    }),
    { numRuns: 3 },
  ));

test('restoring over a library that has moved on loses neither side, if all is asked for', async () => {
  const { library, have, write, out, importPath, rows } = await exportingLibrary();
  const [grown, trashed, erased, revived] = await Promise.all(
    ['Grown', 'Trashed', 'Erased', 'Revived'].map((title) => have({ title, history: historyOf(title) })),
  );
  await deleteChats(library, [revived.id]);
  write('library/memory/MEMORY.md', '# Facts\n- old\n');
  write('library/skills/bake/SKILL.md', 'old');
  const { path } = await backUp(library, out);

  await editChat(library, grown.id, [...prompt('later'), { type: 'set', fields: { title: 'Renamed' } }]);
  await deleteChats(library, [erased.id]);
  await emptyTrash(library);
  await editChat(library, trashed.id, prompt('before the Trash'));
  await deleteChats(library, [trashed.id]);
  await createChat(library, revived);
  write('library/memory/MEMORY.md', '# Facts\n- new\n');
  write('library/skills/bake/SKILL.md', 'new');

  for (const _time of [1, 2]) {
    expect(await importPath(path, { bringBack: ['chat', 'line'] })).toMatchObject({ skipped: 0, failed: [] });
    expect(
      rows()
        .map(({ title }) => title)
        .sort(),
    ).toEqual(['Erased', 'Renamed', 'Revived', 'Trashed']);
    expect(saidIn(await readChat(library, grown.id))).toEqual(['user: Grown', 'user: later']);
    expect(saidIn(await readChat(library, trashed.id))).toContain('user: before the Trash');
    expect(trashedIds(library)).toEqual([]);
    expect(readFileSync(join(library.root, 'memory/MEMORY.md'), 'utf8')).toBe('# Facts\n- new\n- old\n');
    expect(Object.values(filesIn(join(library.root, 'skills'))).sort()).toEqual(['new', 'old']);
  }
});

test('a backup writes nothing through a link, or into git’s folder', async () => {
  const { library, folder, importing } = await exportingLibrary();
  mkdirSync(join(folder, 'elsewhere'));
  symlinkSync(join(folder, 'elsewhere'), join(library.root, 'skills'), 'junction');
  const zip = await zipOf({
    [BACKUP_MARKER]: { backscroll_backup: 1 },
    'skills/a/SKILL.md': 'text',
    '.GIT/config': 'text',
    'memory/MEMORY.md': 'text',
  });
  expect((await importing(zip, 'backup.zip')).failed).toHaveLength(2);
  expect(filesIn(join(folder, 'elsewhere'))).toEqual({});
  expect(['.GIT', 'memory'].map((name) => existsSync(join(library.root, name)))).toEqual([false, true]);
});

test.each([
  ['{"backscroll_back', [], true],
  [{ backscroll_backup: 2 }, [{ reason: expect.stringContaining('newer') }], false],
])('a backup marked %j is restored unless it is too new', async (marker, failed, isRestored) => {
  const { library, importing } = await exportingLibrary();
  const zip = await zipOf({ [BACKUP_MARKER]: marker, 'memory/MEMORY.md': 'Tea' });
  expect(await importing(zip, 'backup.zip')).toMatchObject({ failed });
  expect(existsSync(join(library.root, 'memory/MEMORY.md'))).toBe(isRestored);
});

test('each backup is a new file, and a cancelled one leaves none', async () => {
  const { library, have, out } = await exportingLibrary();
  await have({ history: historyOf('Hi') });
  const stop = new AbortController();
  expect(await backUp(library, out, { signal: stop.signal, onProgress: () => stop.abort() })).toMatchObject({
    cancelled: true,
  });
  expect(filesIn(out)).toEqual({});
  await backUp(library, out);
  await backUp(library, out);
  expect(Object.keys(filesIn(out))).toHaveLength(2);
});
