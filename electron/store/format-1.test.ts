// The fixture was written by the first version of the window and the command line. Never change it.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildContext } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { partsOf } from '#shared/note-parts';
import { chatgptConversation } from '../formats/test-support';
import { search } from '../search/search';
import { treeOf } from '../system/copy-tree';
import { chatFileText } from './chats/codec';
import { attachmentPath } from './library/attachments';
import { reconcile } from './library/reconcile';
import { readEvents, readSignals } from './notes/events';
import { readNote } from './notes/note-files';
import { readSkills } from './notes/skills';
import { privateProjects } from './privacy/privacy';
import { projectFiles } from './projects/project-files';
import { scratchLibrary } from './test-support';
import { restoreChats, trashedIds } from './trash/trash';

const FIXTURE = join(import.meta.dirname, 'fixtures/format-1');
const contents = (root) =>
  treeOf(root)
    .files.sort()
    .map((path) => [path, readFileSync(join(root, path))]);

async function opened() {
  const scratch = await scratchLibrary();
  cpSync(FIXTURE, scratch.library.root, { recursive: true });
  await reconcile(scratch.library);
  return scratch;
}

test('every chat opens, every field is understood, and a save would keep them all', async () => {
  const { library, chats } = await opened();
  const all = await chats();
  expect([all.length, library.index.unreadableFiles()]).toEqual([7, []]);
  for (const chat of all) {
    const file = JSON.parse(readFileSync(join(FIXTURE, library.index.pathsOf(chat.id)[0]), 'utf8'));
    expect(JSON.parse(chatFileText(chat))).toMatchObject(file);
  }
  const unknown = all.flatMap((chat) => [chat, ...chat.messages]).flatMap(({ extra }) => extra ?? []);
  expect(unknown).toEqual([{ mine: { kept: true } }, { mood: 'calm' }]);

  const herbs = all.find(({ title, kind }) => title === 'Herbs' && kind === 'chat');
  const { summary, exchanges } = buildContext(outlineOf(herbs));
  expect(summary.text).toBe('The user grows basil in full sun.');
  expect(exchanges.map(({ sent }) => sent)).toEqual([false, true, true, true, false]);
  const { file } = herbs.messages[0].attachments[1];
  expect(readFileSync(attachmentPath(library, herbs.id, file), 'utf8')).toBe('South wall');
  expect(search(library.index, 'bowline', {}, 9).hits).toMatchObject([{ title: 'Knots' }]);
  expect(contents(library.root), 'opening changes nothing').toEqual(contents(FIXTURE));
});

test('its imports are still recognised, its deletions hold, and its Trash restores', async () => {
  const { library, importing, rows } = await opened();
  const report = await importing([
    chatgptConversation('a', 'Fruit trees', ['Pears?', 'Hardy. 梨']),
    chatgptConversation('c', 'Erased', ['Gone?', 'Gone.']),
  ]);
  expect(report).toMatchObject({ added: 0, updated: 0, unchanged: 1, skipped: 1 });
  await restoreChats(library, trashedIds(library));
  expect(rows().map(({ title }) => title)).toContain('Binned');
});

test('its memory and skills are read', async () => {
  const { library } = await opened();
  const logged = partsOf(readNote(library, 'memory/daily/2027-01-02.md')).map(({ entry }) => entry?.text);
  expect(logged).toEqual(['Has a south-facing wall.', 'Grows quinces.']);
  expect(readEvents(library)).toHaveLength(4);
  expect(readSignals(library, new Date('2027-01-02T12:00'))).toMatchObject([{ project: 'garden' }]);
  expect(privateProjects(library)).toEqual(['Diary']);
  expect(projectFiles(library, 'Garden')).toMatchObject([{ path: '/home/ada/garden/plan.md' }]);
  expect(readSkills(library)).toMatchObject({ skills: [{ name: 'pruning' }], problems: [] });
});
