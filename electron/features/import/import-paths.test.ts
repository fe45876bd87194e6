import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chatgptConversation, zipOf } from '../../formats/test-support';
import { encodeChat } from '../../store/chats/codec';
import { emptyTrash } from '../../store/library/erase';
import { editChat } from '../../store/library/save';
import { historyOf, scratchLibrary } from '../../store/test-support';
import { deleteChats } from '../../store/trash/trash';
import { importPaths } from './import-paths';
import { filesInFolder } from './sources';

const conversation = (id) => chatgptConversation(id, `Chat ${id}`, ['Café?', '好']);

test('every field of a YAICLI chat is kept', async () => {
  const { importing, chats } = await scratchLibrary();
  const file = {
    title: 'Pictures',
    date: '2026-03-04T09:15:00.123456',
    model: 'some-model',
    plan: { steps: ['look'] },
    history: [
      { role: 'user', content: 'Look', images: [{ data: 'AAAA', media_type: 'image/png', is_url: false }] },
      {
        role: 'assistant',
        content: '',
        reasoning: 'Hmm.',
        tool_calls: [{ id: 'c', name: 'see', arguments: '{}' }],
      },
      { role: 'tool', content: '{}', name: 'see', tool_call_id: 'c' },
    ],
  };
  await importing(file);
  expect(encodeChat((await chats())[0])).toMatchObject(file);
  expect(await importing(file)).toMatchObject({ added: 0, updated: 0, unchanged: 1 });
});

test('a chat with no id is matched by its opening, even once renamed or deleted', async () => {
  const { library, importing, rows } = await scratchLibrary();
  const save = (...texts) => importing({ title: 'Herbs', history: historyOf(...texts) });
  await save('Basil?', 'Sun.');
  const [{ id }] = rows();
  await editChat(library, id, [{ type: 'set', fields: { title: 'Renamed' } }]);
  expect(await save('Basil?', 'Sun.', 'Mint?')).toMatchObject({ added: 0, updated: 1 });
  expect(await save('Basil?')).toMatchObject({ added: 0, unchanged: 1 });
  expect(await save('Basil?', 'Shade.')).toMatchObject({ added: 1 });
  await deleteChats(library, [id]);
  expect(await save('Basil?', 'Sun.', 'Mint?', 'Damp.')).toMatchObject({ added: 0, skipped: 1 });
});

test('chats that one file lists separately stay separate', async () => {
  const { importing } = await scratchLibrary();
  const listed = [['Hi'], ['Hi', 'Hello'], ['Hi']].map((texts) => ({
    title: 'Same',
    history: historyOf(...texts),
  }));
  expect(await importing(listed)).toMatchObject({ added: 3 });
  expect(await importing(listed.toReversed())).toMatchObject({ added: 0, updated: 0, unchanged: 3 });
});

test('a damaged conversation, or a cut-off file, costs only itself', async () => {
  const { importing, rows } = await scratchLibrary();
  const [a, b, c] = ['a', 'b', 'c'].map((id) => JSON.stringify(conversation(id)));
  const report = await importing(
    `[${a}, {"title": oops}, {"title": "No mapping"}, {"mapping": {}}, ${b}, ${c.slice(0, 90)}`,
  );
  expect(report).toMatchObject({ added: 2, empty: 1 });
  expect(report.failed.map(({ source }) => source).sort()).toEqual([
    'file.json, conversation 2',
    'file.json, conversation 3 ("No mapping")',
    'file.json, conversation 6',
  ]);
  expect(rows()).toHaveLength(2);
});

test.each([
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a wrapper', (text) => `{"conversations": ${text}}`],
  ['a zip', (text) => zipOf({ 'export/conversations-000.json': text, 'user.json': { email: 'x' } })],
])('%s makes no difference', async (_what, vary) => {
  const { importing } = await scratchLibrary();
  const text = JSON.stringify([conversation('a')], null, 2);
  await importing(text);
  expect(await importing(await vary(text))).toMatchObject({ added: 0, updated: 0, unchanged: 1, failed: [] });
});

test('a folder with no conversations is a failure, not a success', async () => {
  const { library, folder, write } = await scratchLibrary();
  write('photos/cat.png', Buffer.from([0x89, 0x50, 0, 1]));
  const { report } = await importPaths(library, [join(folder, 'photos')]);
  expect(report).toMatchObject({
    added: 0,
    failed: [{ source: 'photos' }],
    ignored: [{ source: 'photos/cat.png' }],
  });
});

test('names in an imported file cannot choose where it is written', async () => {
  const { library, importing, rows } = await scratchLibrary();
  await importing({
    id: '../../x',
    agent: '../../up',
    title: '../t',
    date: '2026-01-02T03:04:05Z',
    history: historyOf('Q'),
  });
  expect(library.index.pathsOf(rows()[0].id)[0]).toMatch(
    /^chats\/2026-01\/2026-01-02T03-04_-up_[0-9a-f]{16}\.json$/,
  );
});

test.each([
  ['in the Trash', async () => {}, 'Renamed'],
  ['erased', emptyTrash, 'Chat a'],
])('a deleted chat that is %s comes back only when asked', async (_where, erase, title) => {
  const { library, importing, write, rows } = await scratchLibrary();
  await importing(conversation('a'));
  await editChat(library, rows()[0].id, [{ type: 'set', fields: { title: 'Renamed' } }]);
  await deleteChats(library, [rows()[0].id]);
  await erase(library);
  expect(await importing(conversation('a'))).toMatchObject({ added: 0, skipped: 1 });
  const { report } = await importPaths(library, [write('again.json', conversation('a'))], {
    restoreDeleted: true,
  });
  expect([report.added, report.skipped, rows()[0].title]).toEqual([1, 0, title]);
});

test('a request to cancel is heard while a folder is being listed', async () => {
  const { folder, write } = await scratchLibrary();
  for (const name of ['a', 'b', 'c']) write(`many/${name}/chat.json`, [conversation(name)]);
  const stopper = new AbortController();
  setImmediate(() => stopper.abort());
  await expect(filesInFolder(join(folder, 'many'), stopper.signal)).rejects.toThrow('abort');
});
