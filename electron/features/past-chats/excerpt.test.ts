import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handOverOf } from '#shared/chat/excerpts';
import { FILE_FORMATS } from '#shared/export';
import { transcriptOf } from '../../models/summaries/transcript-text';
import { search } from '../../search/search';
import { mergeChat, mergeSince } from '../../store/chats/merge';
import { eraseChats } from '../../store/library/erase';
import { editChat } from '../../store/library/save';
import { chatFrom, forkInLibrary, historyOf, tracesIn } from '../../store/test-support';
import { deleteChats } from '../../store/trash/trash';
import { randomId } from '../../system/hash';
import { addressOn, chatting, startMock } from '../chat/test-support';
import { exportChats } from '../export/export-chats';
import { importPaths } from '../import/import-paths';
import { Drafts } from '../prompts/drafts';
import { pickedExcerpt } from './excerpt';

const MARK = [{ type: 'set', fields: { private: true } }];

const textUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'latin1') : []))
    .join('\n');

async function setUp() {
  const mock = await startMock();
  mock.onMessage(/./, { content: 'See [1].' });
  const chats = await chatting({
    kind: 'compatible',
    model: 'small',
    baseUrl: addressOn(mock, 'compatible'),
  });
  async function picked(title, history, fields = {}, isWhole = false) {
    const id = randomId();
    await chats.store.create({ ...chatFrom({ title, history }), id, ...fields });
    return { id, file: await pickedExcerpt(chats.library, { id, message: null, isWhole }) };
  }
  return {
    ...chats,
    picked,
    quince: await picked('About quince', historyOf('How?', 'Cook quince first.')),
    pears: await picked('About pears', historyOf('How long?', 'Pears keep.')),
    lastSent: () => JSON.stringify(chats.sent.at(-1).body),
  };
}

test('passages go numbered and dated, ahead of the question, and numbers run on in the chat', async () => {
  const { ask, read, sent, quince, pears } = await setUp();
  const { chat } = await ask('What now?', { files: [quince.file] });
  expect(sent[0].body.messages[0].content).toMatch(
    /Today is \d{4}-.*\[1] From the chat "About quince", 2027-01-01\nUser: How\?.*give the date.*What now\?$/s,
  );
  // One consent: there is no look-up left to ask about.
  expect(sent[0].body.tools.map((tool) => tool.function.name)).toEqual(['remember']);
  const { citable } = await ask('And?', { chat, files: [pears.file] });
  const [first, , second] = (await read(chat)).messages;
  expect(citable).toEqual({ [first.id]: [1], [second.id]: [2] });
  await ask('More?', { chat });
  expect(sent[2].body.tools.length).toBeGreaterThan(1);
});

test('a passage is not searched, summarised or exported, and follows its source', async () => {
  const { ask, read, library, lastSent, quince, pears } = await setUp();
  const { chat, id: leaf } = await ask('', { files: [quince.file, pears.file] });
  const fork = await forkInLibrary(library, chat, leaf);
  await deleteChats(library, [await forkInLibrary(library, chat, leaf)]);
  const drafts = new Drafts(library.home, expect.unreachable);
  const files = [quince.file, pears.file];
  drafts.set('new', { files, setAside: [{ text: 'Mine', files }] });
  await drafts.flush();

  const before = await read(chat);
  expect(search(library.index, 'quince', {}, 10).hits.map(({ id }) => id)).toEqual([quince.id]);
  expect(transcriptOf(before.messages)).not.toContain('quince');
  const out = join(library.root, '../out');
  for (const format of FILE_FORMATS)
    await exportChats(library, { ids: [chat], format, out: join(out, format) });
  expect(textUnder(out)).not.toContain('quince');
  await importPaths(library, [join(out, 'json')]);
  expect((await read(chat)).messages).toEqual(before.messages);

  await editChat(library, quince.id, MARK);
  expect(Object.values((await ask('Again?', { chat: fork })).citable)).toEqual([[2]]);
  expect(lastSent()).not.toContain('quince');
  expect(lastSent()).toContain('Pears keep.');
  await expect(ask('Anew?', { files: [quince.file] })).rejects.toThrow('now private or deleted');

  await deleteChats(library, [quince.id]);
  await eraseChats(library, [quince.id]);
  for (const place of [library.root, library.home.cache, library.home.state])
    expect(tracesIn(place, 'quince')).toBe('');
  expect(await drafts.get('new')).toMatchObject({ files: [pears.file], setAside: [{ files: [pears.file] }] });
  const after = await read(chat);
  expect(JSON.stringify(after)).toContain('Pears keep.');
  for (const merged of [
    mergeChat(after, before),
    mergeChat(before, after),
    mergeSince(before, before, after),
  ])
    expect(merged.messages).toMatchObject(after.messages);
});

test('a private chat can be picked by hand, without its secrets or what is excluded', async () => {
  const { picked, ask, library, lastSent } = await setUp();
  const history = historyOf(`Use sk-ant-api03-${'Zq8'.repeat(30)}`, 'Medlar.', 'To the moon', 'No.');
  history[2].excluded = true;
  const { id, file } = await picked('Diary', history, { private: true }, true);
  expect(file.text).toBe('User: Use [redacted]\n\nAssistant: Medlar.');
  expect(handOverOf([file], 'Plant it.')).toMatch(
    /## From the chat "Diary".*Medlar\.\n\n# What to do\n\nPlant it\./s,
  );
  const { chat } = await ask('Well?', { files: [file] });
  expect(lastSent()).toContain('Medlar.');
  await deleteChats(library, [id]);
  await ask('And now?', { chat });
  expect(lastSent()).not.toContain('Medlar.');
});
