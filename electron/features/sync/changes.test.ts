// A change that one computer made is not undone by the other.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { describeSync } from '#shared/sync';
import { chatgptConversation } from '../../formats/test-support';
import { chatFileText } from '../../store/chats/codec';
import { idsOverCap } from '../../store/index/sidebar-list';
import { emptyTrash } from '../../store/library/erase';
import { organiseChats } from '../../store/library/organise';
import { editChat, readChat } from '../../store/library/save';
import { attachReply } from '../../store/replies/checkpoints';
import { editByHand, filesHolding, withClock } from '../../store/test-support';
import { deleteChats, restoreChats, trashedIds } from '../../store/trash/trash';
import { twoMachines } from './test-support';

const HOUR = 3_600_000;

const change = ({ library }, id, edit) => editChat(library, id, [edit]);
const set = (machine, id, fields) => change(machine, id, { type: 'set', fields });
const tag = ({ library }, id, name, on) => organiseChats(library, [{ ids: [id], change: { tag: name, on } }]);
const shown = (chat) => activePath(chat).map(({ content }) => content);

/** Two computers that share one chat. `meet` syncs them in an order, and returns the chat that both then have. */
async function sharing(order = 'ab') {
  const machines = await twoMachines();
  const { a, b, inTurn } = machines;
  const id = await a.start('Herbs', 'Basil?', 'My adress', 'Mint?');
  await inTurn(a, b);
  const meet = async () => {
    await inTurn(...(order === 'ab' ? [a, b, a] : [b, a, b]));
    const [ours, theirs] = [await readChat(a.library, id), await readChat(b.library, id)];
    expect(chatFileText(ours)).toBe(chatFileText(theirs));
    return ours;
  };
  return { ...machines, id, meet };
}

describe.each(['ab', 'ba'])('synced in the order %s', (order) => {
  test('settings, tags and marks merge one by one', async () => {
    const { a, b, id, meet } = await sharing(order);
    await tag(a, id, 'old', true);
    const [{ id: message }] = (await meet()).messages;
    const [chosen, usual] = ['chosen', 'usual'].map((model) => ({ provider: 'p', model }));
    await change(a, id, { type: 'settings', settings: { system: 'Be brief', memory: false, model: chosen } });
    await change(a, id, { type: 'mark', message, marks: { excluded: true } });
    await tag(a, id, 'garden', true);
    await tag(a, id, 'old', false);
    await change(b, id, { type: 'default-model', model: usual });
    await change(b, id, { type: 'settings', settings: { model: usual, temperature: 0 } });
    await change(b, id, { type: 'mark', message, marks: { pinned: true } });
    await tag(b, id, 'kitchen', true);
    const chat = await meet();
    expect(chat.settings).toEqual({ system: 'Be brief', memory: false, model: chosen, temperature: 0 });
    expect(chat.tags.toSorted()).toEqual(['garden', 'kitchen']);
    expect(chat.messages[0]).toMatchObject({ excluded: true, pinned: true });
  });

  test('what was corrected, removed or put in by hand stays so, through a restore too', async () => {
    const { a, b, id, meet } = await sharing(order);
    await set(a, id, { tags: ['old'], project: 'Garden' });
    await meet();
    const restore = await a.backUp();
    await editByHand(a, id, (file) => {
      file.history[0].content = 'Thai basil?';
      file.history[1] = { role: 'user', content: 'Put in' };
      Object.assign(file, { title: 'By hand', tags: ['new'], project: undefined });
    });
    await b.say(id, 'Sage?');
    const expected = { title: 'By hand', tags: ['new'], messages: { length: 4 } };
    for (const step of [() => {}, restore]) {
      await step();
      const chat = await meet();
      expect([shown(chat), chat.project]).toEqual([['Thai basil?', 'Put in', 'Mint?', 'Sage?'], undefined]);
      expect(chat).toMatchObject(expected);
    }
  });

  test('a message corrected differently on each side keeps both versions', async () => {
    const { a, b, id, meet } = await sharing(order);
    await editByHand(a, id, ({ history }) => Object.assign(history[2], { content: 'Peppermint?' }));
    await editByHand(b, id, ({ history }) => Object.assign(history[2], { content: 'Spearmint?' }));
    const texts = (await meet()).messages.map(({ content }) => content);
    expect(texts.slice(2).sort()).toEqual(['Peppermint?', 'Spearmint?']);
  });

  test('a message corrected on one side and removed on the other is kept as a version', async () => {
    const { a, b, id, meet } = await sharing(order);
    await editByHand(a, id, ({ history }) => Object.assign(history[1], { content: 'Corrected' }));
    await editByHand(b, id, ({ history }) => history.splice(1, 1));
    const chat = await meet();
    expect([shown(chat), chat.messages.at(-1).content]).toEqual([['Basil?', 'Mint?'], 'Corrected']);
  });

  test('a private mark stands against a computer that never saw it', async () => {
    const { a, b, id, meet } = await sharing(order);
    await withClock(HOUR, () => set(a, id, { private: true }).then(() => set(a, id, { private: false })));
    await set(b, id, { private: true });
    expect((await meet()).private).toBe(true);
    await withClock(-HOUR, () => set(a, id, { private: false }));
    expect((await meet()).private).toBe(false);
  });

  test.each([
    [
      'renamed by hand',
      (b, id) => editByHand(b, id, (file) => Object.assign(file, { title: 'Herbs ' })),
      { title: 'Herbs ' },
    ],
    ['pinned', (b, id) => set(b, id, { pinned: true }), { pinned: true }],
    [
      'edited by hand',
      (b, id) => editByHand(b, id, ({ history }) => history.pop()),
      { messages: { length: 3 } },
    ],
  ])(
    'a chat that was deleted on one side and %s on the other is kept, and that is said',
    async (_, touch, kept) => {
      const { a, b, id, meet } = await sharing(order);
      await withClock(HOUR, () => a.say(id, 'Last').then(() => deleteChats(a.library, [id])));
      await touch(b, id);
      const [first, second] = order === 'ab' ? [a, b] : [b, a];
      await first.sync();
      expect(describeSync(await second.sync())).toContain('” was deleted on one computer');
      expect(await meet()).toMatchObject(kept);
    },
  );
});

test('a change made after seeing another wins, though its clock is an hour behind', async () => {
  const { a, b, id, meet } = await sharing();
  await withClock(HOUR, async () => {
    await set(a, id, { title: 'First', private: false });
    await a.say(id, 'Ahead');
    await change(a, id, { type: 'undo', count: 1 });
  });
  await meet();
  await set(b, id, { title: 'Second', private: true });
  await change(b, id, { type: 'redo', count: 1 });
  await b.say(id, 'Behind');
  const chat = await meet();
  expect([chat.title, chat.private, shown(chat).at(-1)]).toEqual(['Second', true, 'Behind']);
  expect(chat.messages.filter(({ excluded }) => excluded)).toEqual([]);
});

test('an old copy saved over a chat removes nothing from the other computer, and is mended', async () => {
  const { a, b, id, meet } = await sharing();
  const path = join(a.library.root, a.library.index.pathsOf(id)[0]);
  const old = readFileSync(path);
  await withClock(-HOUR, () => b.say(id, 'Sage?').then(() => set(b, id, { private: true })));
  await meet();
  writeFileSync(path, old);
  const chat = await meet();
  expect([shown(chat).at(-1), chat.private]).toEqual(['Sage?', true]);
});

test('an entry that is put back by hand stays', async () => {
  const { a, id, meet } = await sharing();
  const cut = [];
  await editByHand(a, id, ({ history }) => cut.push(history.pop()));
  expect(shown(await meet())).toHaveLength(2);
  await meet();
  await editByHand(a, id, ({ history }) => history.push(...cut));
  expect(shown(await meet()).at(-1)).toBe('Mint?');
});

test('what was removed by hand is not imported again, as its source grows', async () => {
  const { a } = await twoMachines();
  const source = (...texts) => [
    chatgptConversation('source', 'Imported', ['Q1', 'A1', 'Q2', 'A2', ...texts]),
  ];
  await a.importing(source());
  const [{ id }] = a.rows();
  await editByHand(a, id, (file) => Object.assign(file, { history: file.history.slice(1, 3) }));
  await a.importing(source('Q3'));
  expect(await a.importing(source('Q3'))).toMatchObject({ unchanged: 1 });
  expect(await a.texts(id)).toEqual(['A1', 'Q2', 'Q3']);
});

test('a chat that was corrected by hand and then deleted stays deleted', async () => {
  const { a, b, id, inTurn } = await sharing();
  await editByHand(a, id, ({ history }) => history.pop());
  await deleteChats(a.library, [id]);
  await inTurn(a, b, a);
  expect([a.rows(), b.rows()]).toEqual([[], []]);
});

test('a chat that was made private and deleted comes out of the other computer’s Trash private', async () => {
  const { a, b, id, inTurn } = await sharing();
  await set(a, id, { private: true });
  await deleteChats(a.library, [id]);
  await inTurn(a, b);
  await restoreChats(b.library, [id]);
  expect((await readChat(b.library, id)).private).toBe(true);
});

test('a reply that follows its chat into the Trash leaves the record’s private mark', async () => {
  const { a, id } = await sharing();
  await set(a, id, { private: true });
  await deleteChats(a.library, [id]);
  await attachReply(a.library, {
    chat: id,
    message: { id: 'late', parent: null, role: 'assistant', content: 'Late' },
  });
  expect(JSON.parse(a.read(`deleted/${id}.json`))).toMatchObject({ private: true, messages: { length: 4 } });
});

describe('erasing', () => {
  test.each([true, false])(
    'reaches the other computer, and nothing else in its Trash (synced between: %s)',
    async (between) => {
      const { a, b, id, inTurn } = await sharing();
      await deleteChats(a.library, [id]);
      if (between) await inTurn(a, b);
      await emptyTrash(a.library);
      const other = await b.start('Other', 'Dill?');
      await deleteChats(b.library, [other]);
      await inTurn(a, b, a);
      expect([trashedIds(b.library), filesHolding(b, 'adress')]).toEqual([[other], []]);
    },
  );

  test('a chat made private after a backup comes back private, on either computer', async () => {
    const { a, b, id, inTurn, meet } = await sharing();
    const restore = await b.backUp();
    await set(a, id, { private: true });
    await deleteChats(a.library, [id]);
    await emptyTrash(a.library);
    await inTurn(a, b);
    await restore();
    expect((await readChat(b.library, id)).private).toBe(true);
    expect((await meet()).private).toBe(true);
  });
});

describe('a cap', () => {
  test('moves chats on its own computer only, even once they are erased there', async () => {
    const { a, b, id, inTurn } = await sharing();
    const unsynced = await a.start('Unsynced', 'Dill?');
    await deleteChats(a.library, [id, unsynced], { capped: true });
    await inTurn(a, b, a);
    await emptyTrash(a.library);
    await inTurn(a, b);
    expect(await a.sync()).toMatchObject({ received: 0, sent: 0 });
    expect([a.rows().length, b.rows().length]).toEqual([0, 2]);
    await b.say(id, 'Sage?');
    await inTurn(b, a);
    expect((await a.texts(id)).at(-1)).toBe('Sage?');
  });

  test('takes the chat that was used longest ago, though a clock is slow', async () => {
    const { a, b, id, inTurn } = await sharing();
    const slowly = (work) => withClock(-24 * HOUR, work);
    const newer = await slowly(() => b.start('Newer', 'Dill?'));
    await inTurn(b, a);
    for (const { library } of [a, b]) expect(idsOverCap(library.index, 1, [])).toEqual([id]);
    await slowly(() => b.say(id, 'Sage?', { time: new Date().toISOString() }));
    expect(idsOverCap(b.library.index, 1, [])).toEqual([newer]);
  });

  test('does not keep a chat that the other computer erases', async () => {
    const { a, b, id, inTurn } = await sharing();
    await deleteChats(a.library, [id], { capped: true });
    await a.sync();
    await deleteChats(b.library, [id]);
    await emptyTrash(b.library);
    await inTurn(b, a, b);
    expect([trashedIds(a.library), a.rows(), b.rows()]).toEqual([[], [], []]);
  });
});

test.each([false, true])(
  'importing again after an undone import brings back what was added (synced: %s)',
  async (isSynced) => {
    const { a, b, inTurn } = await twoMachines();
    const file = [chatgptConversation('source', 'Imported', ['Q', 'A'])];
    await a.importing(file);
    const [{ id }] = a.rows();
    await a.say(id, 'Mine');
    await set(a, id, { private: true });
    if (isSynced) await inTurn(a, b);
    await deleteChats(a.library, [id], { import_again: true });
    if (isSynced) await inTurn(a, b);
    expect(await a.importing(file)).toMatchObject({ added: 1, skipped: 0 });
    await inTurn(a, b);
    for (const { library } of [a, b]) {
      const chat = await readChat(library, id);
      expect([shown(chat), chat.private, trashedIds(library)]).toEqual([['Q', 'A', 'Mine'], true, []]);
    }
  },
);

test('restoring many passes over those that are back, and goes on past one that is gone', async () => {
  const { a } = await twoMachines();
  const ids = [await a.start('1', 'x'), await a.start('2', 'y'), await a.start('3', 'z')];
  await deleteChats(a.library, ids);
  await restoreChats(a.library, [ids[0]]);
  await expect(restoreChats(a.library, ['0'.repeat(16), ...ids])).rejects.toThrow(
    '1 chat could not be restored',
  );
  expect(a.rows()).toHaveLength(3);
});

test('a chat that another version wrote with its fields in another order is not sent back', async () => {
  const { a, byHand, remoteFiles } = await twoMachines();
  await a.start('Herbs', 'Basil?');
  await a.sync();
  byHand((clone) => {
    const path = join(clone, remoteFiles()[0]);
    const fields = Object.entries(JSON.parse(readFileSync(path, 'utf8')));
    writeFileSync(path, JSON.stringify(Object.fromEntries(fields.reverse())));
  });
  expect((await a.sync()).sent).toBe(0);
});
