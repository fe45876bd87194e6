import { copyFileSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { range } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { openLibraryAt } from '../../hosts/library';
import { search } from '../../search/search';
import { findHome } from '../../system/home';
import { turnRowsOf } from '../index/turns';
import { visibilityOf } from '../privacy/visibility';
import { chatFrom, historyOf, scratchLibrary } from '../test-support';
import { reconcile } from './reconcile';
import { changeChat, editChat, readChat } from './save';

const prompt = (content) => [{ type: 'prompt', message: { id: content, role: 'user', content } }];
const texts = ({ messages }) => messages.map(({ content }) => content);

async function withOneChat() {
  const scratch = await scratchLibrary();
  await scratch.importing({ title: 'One', history: historyOf('Q', 'A') });
  const [{ id }] = scratch.rows();
  return { ...scratch, id, path: join(scratch.library.root, scratch.library.index.pathsOf(id)[0]) };
}

test('two writers at once lose no update', async () => {
  const { library, folder, id } = await withOneChat();
  const other = await openLibraryAt(findHome(folder));
  onTestFinished(() => other.close());
  await Promise.all(
    Array.from({ length: 40 }, (_, n) => editChat(n % 2 ? library : other, id, prompt(`n${n}`))),
  );
  expect((await readChat(library, id)).messages).toHaveLength(42);
});

test('an editor that saves between our read and our rename is not overwritten', async () => {
  const { library, id, path } = await withOneChat();
  let hasEdited = false;
  await changeChat(library, {
    id,
    apply(chat) {
      if (!hasEdited) writeFileSync(path, readFileSync(path, 'utf8').replace('"Q"', '"Edited"'));
      hasEdited = true;
      return { ...chat, title: 'Renamed' };
    },
  });
  expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({
    title: 'Renamed',
    history: [{ content: 'Edited' }, {}],
  });
  expect(readdirSync(dirname(path))).toHaveLength(1);
});

test.each([
  ['broken JSON', (text) => text.slice(0, 50)],
  ['a newer format', (text) => text.replace('"format": 1', '"format": 2')],
  ['a legacy encoding', (text) => Buffer.from(text.replace('"Q"', '"Café"'), 'latin1')],
])('a file with %s is never overwritten', async (_what, damage) => {
  const { library, id, path, importing } = await withOneChat();
  writeFileSync(path, damage(readFileSync(path, 'utf8')));
  const damaged = readFileSync(path);
  await expect(editChat(library, id, prompt('More'))).rejects.toThrow('left alone');
  await importing({ title: 'One', history: historyOf('Q', 'A') });
  expect(readFileSync(path)).toEqual(damaged);
  expect(library.index.unreadableFiles()).toHaveLength(1);
});

test('a chat is found by its id after its file is moved', async () => {
  const { library, id, path } = await withOneChat();
  renameSync(path, join(library.root, 'chats/moved.json'));
  expect(texts(await editChat(library, id, prompt('More')))).toEqual(['Q', 'A', 'More']);
});

test('conflict copies read as one chat, and the next save makes them one file', async () => {
  const { library, id, path, rows } = await withOneChat();
  const copy = path.replace('.json', ' (conflicted copy).json');
  await editChat(library, id, prompt('Here'));
  copyFileSync(path, copy);
  writeFileSync(copy, readFileSync(copy, 'utf8').replaceAll('Here', 'There'));
  await reconcile(library);
  expect([rows().length, search(library.index, 'there', {}, 9).total]).toEqual([1, 1]);
  expect(texts(await editChat(library, id, prompt('After'))).sort()).toEqual([
    'A',
    'After',
    'Here',
    'Q',
    'There',
  ]);
  expect(readdirSync(dirname(path))).toHaveLength(1);
});

test('a YAICLI file copied into chats/ is a chat, and keeps its id once saved', async () => {
  const { library, write, rows } = await scratchLibrary();
  const path = write(
    'library/chats/old.json',
    `\ufeff${JSON.stringify({ title: 'Old', history: historyOf('Q') })}`,
  );
  await reconcile(library);
  const [{ id }] = rows();
  await editChat(library, id, prompt('More'));
  renameSync(path, path.replace('old', 'new'));
  await reconcile(library);
  expect(rows()).toMatchObject([{ id, title: 'Old', agent: 'yaicli', messages: 2 }]);
});

test.each([
  ['deleted', (path) => rmSync(path)],
  ['damaged', (path) => writeFileSync(path, 'not a database '.repeat(500))],
])('a %s index is rebuilt from the files', async (_what, harm) => {
  const { library, folder } = await withOneChat();
  const home = { ...library.home, cache: join(folder, 'other-cache') };
  (await openLibraryAt(home)).close();
  harm(join(home.cache, 'index.sqlite'));
  const reopened = await openLibraryAt(home);
  onTestFinished(() => reopened.close());
  expect([await reconcile(reopened), await reconcile(reopened)]).toEqual([1, 0]);
  expect(search(reopened.index, 'one', {}, 9).total).toBe(1);
});

test('an exchange with more messages than a call can take as arguments is indexed', () => {
  const replies = range(150_000).map((n) => ({ id: `${n}`, parent: 'q', role: 'assistant', content: '' }));
  const messages = [{ id: 'q', parent: null, role: 'user', content: 'Go on' }, ...replies];
  const chat = {
    ...chatFrom({ agent: 'codex', history: [] }),
    messages: messages.map((each) => ({ ...each, source_hash: each.id })),
  };
  expect(turnRowsOf(chat, new Set())).toHaveLength(1);
});

test('pinning a chat also indexes an edit by hand that nothing had noticed', async () => {
  const { library, id, path } = await withOneChat();
  writeFileSync(path, readFileSync(path, 'utf8').replace('"Q"', '"Quince"'));
  await editChat(library, id, [{ type: 'set', fields: { pinned: true } }]);
  expect(search(library.index, 'quince', {}, 9).total).toBe(1);
});

test('a title from an excluded exchange is found by agents once the user has chosen it', async () => {
  const { library, importing, rows } = await scratchLibrary();
  const [first, ...rest] = historyOf('Q', 'A', 'More', 'B');
  await importing({ format: 1, title: 'Quince', history: [{ ...first, excluded: true }, ...rest] });
  const found = () => search(library.index, 'quince', visibilityOf(library).filter(), 9).total;
  expect(found()).toBe(0);
  await changeChat(library, {
    id: rows()[0].id,
    apply: (chat) => ({ ...chat, set_at: { title: '2030-01-01T00:00:00.000Z' } }),
  });
  expect(found()).toBe(1);
});
