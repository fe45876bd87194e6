import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeKey } from '../../../formats/agents/test-support';
import { sessionName } from '../../../formats/writers/dotaios';
import { emptyTrash } from '../../../store/library/erase';
import { editChat, readChat } from '../../../store/library/save';
import { setProjectPrivate } from '../../../store/privacy/mark-private';
import { deleteChats } from '../../../store/trash/trash';
import { stampOf } from '../../../system/files';
import { INDEX_PATH } from '../../export/dotaios-folder';
import { importPaths } from '../../import/import-paths';
import { memoryLibrary } from '../../memory/test-support';
import { listedIn } from './copies';
import { setMirror, updateMirror } from './update';

async function mirroredLibrary() {
  const scratch = await memoryLibrary();
  const aios = join(scratch.folder, 'aios');
  await setMirror(scratch.library, aios);
  const files = () =>
    readdirSync(aios, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.md'));
  return {
    ...scratch,
    aios,
    files,
    set: (id, fields) => editChat(scratch.library, id, [{ type: 'set', fields }]),
    /** After an update. It also checks that the index lists exactly the files. */
    async titles() {
      await updateMirror(scratch.library);
      const rows = listedIn(aios).map(({ row }) => row);
      expect(rows.map(({ path }) => join(String(path))).sort()).toEqual(files().sort());
      return rows.map(({ title }) => title).sort();
    },
  };
}

test('copies follow their chats, and go when those are private, deleted or erased', async () => {
  const { library, aios, chat, set, titles, files } = await mirroredLibrary();
  const a = await chat({ title: `A ${fakeKey()}` });
  const b = await chat({ title: 'B', project: 'Health' });
  const c = await chat({ title: 'C' });
  expect(await titles()).toEqual(['A [redacted]', 'B', 'C']);
  const untouched = join(aios, sessionName(await readChat(library, c)).path);
  const stamp = stampOf(untouched);
  expect(readFileSync(untouched, 'utf8')).toContain('**user**\n\nBasil?\n\n**assistant**\n\nFull sun.');

  await set(a, { title: 'A' });
  await setProjectPrivate(library, 'health', true);
  expect(await titles()).toEqual(['A', 'C']);
  expect(stampOf(untouched)).toBe(stamp);
  await set(a, { private: true });
  await set(b, { project: 'Garden' });
  rmSync(untouched);
  expect(await titles()).toEqual(['B', 'C']);
  await deleteChats(library, [b]);
  expect(await titles()).toEqual(['C']);
  await deleteChats(library, [c]);
  await emptyTrash(library);
  expect([files(), listedIn(aios)]).toEqual([[], []]);
});

test("in DotAIOS's own folder, its sessions are neither touched nor copied back", async () => {
  const { library, aios, chat, write, titles, files } = await mirroredLibrary();
  const { path, captured_at } = sessionName(await readChat(library, await chat({ title: 'Ours' })));
  const text = `---\nsession_id: 1a2b3c4d\ncaptured_at: ${captured_at}\nturns: 1\n---\n\n**user**\n\nMint?\n`;
  const line = `${JSON.stringify({ session_id: '1a2b3c4d', captured_at, title: 'Theirs', path })}\n`;
  write(`aios/${INDEX_PATH}`, line);
  expect((await importPaths(library, [write(`aios/${path}`, text)])).report.added).toBe(1);
  expect(await titles()).toEqual(['Ours', 'Theirs']);

  await setMirror(library);
  expect(files().map((file) => readFileSync(join(aios, file), 'utf8'))).toEqual([text]);
  expect(readFileSync(join(aios, INDEX_PATH), 'utf8')).toBe(line);
});

test('a folder that was away catches up, and one in the library is refused', async () => {
  const { library, aios, chat, set, titles } = await mirroredLibrary();
  const id = await chat();
  expect(await titles()).toEqual(['Herbs']);
  renameSync(aios, `${aios}-away`);
  await set(id, { private: true });
  await expect(updateMirror(library)).rejects.toThrow('is missing');
  expect(existsSync(aios)).toBe(false);
  renameSync(`${aios}-away`, aios);
  expect(await titles()).toEqual([]);
  symlinkSync(library.root, join(aios, 'link'));
  for (const inside of [library.root, join(aios, 'link')])
    await expect(setMirror(library, join(inside, 'copies'))).rejects.toThrow('outside the library');
});
