import { spawnSync } from 'node:child_process';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { addressOn, chatting, startMock } from '../features/chat/test-support';
import { scratchFolder, twoMachines } from '../features/sync/test-support';
import { chatgptConversation } from '../formats/test-support';
import { openLibraryAt } from '../hosts/library';
import { search } from '../search/search';
import { temporaryName } from '../system/files';

import { storeAttachment } from './library/attachments';
import { discardUnreadable, emptyTrash } from './library/erase';
import { adoptLibrary, moveLibrary } from './library/move';
import { reconcile } from './library/reconcile';
import { editChat, readChat } from './library/save';
import { attachReply, attachWaitingReplies, recoverReplies, writeCheckpoint } from './replies/checkpoints';
import { historyOf, removeInUse, scratchLibrary, tracesIn } from './test-support';
import { deleteChats, restoreChats } from './trash/trash';

const EXPORT = [chatgptConversation('a', 'Herbs', ['Basil?', 'Zanzibarian sun.'])];

async function withChat() {
  const scratch = await scratchLibrary();
  const { library, folder } = scratch;
  await scratch.importing(EXPORT);
  rmSync(join(folder, 'file.json'));
  const [chat] = await scratch.chats();
  const { id } = chat;
  return {
    ...scratch,
    id,
    path: join(library.root, library.index.pathsOf(id)[0]),
    reply: {
      chat: id,
      message: {
        id: 'late',
        parent: chat.leaf,
        role: 'assistant',
        content: 'Zanzibarian, late.',
        time: '2026-12-01T00:00:00.000Z',
      },
    },
    say: (content) =>
      editChat(library, id, [
        { type: 'prompt', message: { id: content, role: 'user', content, time: '2026-12-02T00:00:00.000Z' } },
      ]),
    shown: async () => activePath(await readChat(library, id)).map(({ content }) => content),
    traces: () => tracesIn(folder, 'anzibarian'),
    async another() {
      const other = await openLibraryAt(library.home);
      onTestFinished(() => other.close());
      return other;
    },
  };
}

test.for([
  ['removed', removeInUse],
  ['removed with its folder', (path, skip) => removeInUse(join(path, '..'), skip)],
  ['emptied', (path) => truncateSync(path)],
  ['overwritten', (path) => writeFileSync(path, Buffer.alloc(statSync(path).size, 'x'))],
])(
  'an index that is %s while two processes use it is rebuilt, and they share the new one',
  async ([_how, harm], { skip }) => {
    const { library, another, say, shown } = await withChat();
    library.index.get('PRAGMA wal_checkpoint(TRUNCATE)');
    const other = await another();
    harm(join(library.home.cache, 'index.sqlite'), skip);
    const found = (word) => other.withIndex(() => search(other.index, word, {}, 9).total);
    expect(await found('basil')).toBe(1);
    await library.withIndex(() => say('Thyme'));
    expect(await found('thyme')).toBe(1);
    expect(await shown()).toHaveLength(3);
  },
);

test.for([
  ['removed', removeInUse],
  ['overwritten', (path) => writeFileSync(path, 'x'.repeat(5000))],
])('a lock whose file is %s still keeps others out', async ([_how, harm], { skip }) => {
  const { library, another } = await withChat();
  harm(join(library.home.state, 'library.lock'), skip);
  const other = await another();
  await library.locked(() =>
    expect(other.lock.hold(() => {}, 0)).rejects.toMatchObject({ code: 'lockBusy' }),
  );
});

test('a command removes what a killed writer left anywhere, and spares a live one’s draft', async () => {
  const { library, write, id } = await withChat();
  const dead = `.${spawnSync(process.execPath, ['--version']).pid}-a.backscroll.tmp`;
  const left = ['library/trash', `library/attachments/${id}`, 'state', 'state/drafts', 'cache'].map(
    (folder) => write(`${folder}/${dead}`, 'text'),
  );
  const live = write(`state/drafts/${temporaryName()}`, 'text');
  write('state/library.writing', '');
  await reconcile(library);
  expect([...left, live].filter(existsSync)).toEqual([live]);
});

test.each([
  ['cut short', (text) => text.slice(0, -9)],
  ['from a newer format', (text) => text.replace('"format": 1', '"format": 2')],
])(
  'a renamed file that is %s is not changed, doubled or erased along with the Trash',
  async (_how, spoil) => {
    const { library, path, id, write, importing, say, traces } = await withChat();
    await storeAttachment(library, id, 'a.txt', Buffer.from('Zanzibarian'));
    const text = spoil(readFileSync(path, 'utf8'));
    rmSync(path);
    const renamed = write('library/chats/mine.json', text);
    expect(await importing(EXPORT)).toMatchObject({
      added: 0,
      failed: [{ reason: expect.stringContaining('mine.json is unreadable') }],
    });
    await expect(say('More')).rejects.toThrow('mine.json is unreadable');
    await emptyTrash(library);
    expect(readFileSync(renamed, 'utf8')).toBe(text);
    expect(readdirSync(join(library.root, 'attachments', id))).toHaveLength(1);

    write('file.json', '');
    await discardUnreadable(library, 'chats/mine.json');
    await emptyTrash(library);
    expect(traces()).toBe('');
  },
);

test('deleting a chat does not overwrite an unreadable file in the Trash', async () => {
  const { library, id, write, traces } = await withChat();
  write(`library/trash/${id}.json`, '{"format": 2, "title": "Zanzibarian"}');
  await deleteChats(library, [id]);
  expect(traces()).toContain('trash/unreadable-');
});

test.each(['', '{"messages": [', 'null', '{}'])(
  'a record of deletion that holds %j stops no import',
  async (text) => {
    const { library, importing, rows, write } = await scratchLibrary();
    const chatOf = (title) => ({ title, history: historyOf(title) });
    await importing(chatOf('Deleted'));
    const [{ id }] = rows();
    await deleteChats(library, [id]);
    write(`library/deleted/${id}.json`, text);
    expect((await importing([chatOf('Deleted'), chatOf('New')])).failed).toEqual([]);
    expect(rows().map(({ title }) => title)).toContain('New');
  },
);

test('a reply follows its chat into the Trash, and its checkpoint is erased with it', async () => {
  const { library, id, reply, shown, traces } = await withChat();
  await deleteChats(library, [id]);
  await attachReply(library, reply);
  await restoreChats(library, [id]);
  expect((await shown()).at(-1)).toBe(reply.message.content);

  await writeCheckpoint(library, reply);
  await deleteChats(library, [id]);
  await emptyTrash(library);
  await attachReply(library, reply);
  expect(traces()).toBe('');
});

test('a reply waits while its library is missing or swapped, and hides nothing said since', async () => {
  const { library, id, reply, say, shown, rows } = await withChat();
  const [ours, theirs] = [library.root, (await scratchLibrary()).library.root];
  await writeCheckpoint(library, reply);
  await say('Later');
  renameSync(ours, `${ours}-away`);
  await expect(recoverReplies(library)).rejects.toThrow('is missing');
  await adoptLibrary(library, theirs);
  await attachWaitingReplies(library);
  expect(rows()).toEqual([]);

  await adoptLibrary(library, `${ours}-away`);
  await attachWaitingReplies(library);
  expect((await readChat(library, id)).messages.map(({ id }) => id)).toContain('late');
  expect((await shown()).at(-1)).toBe('Later');
});

test('a restore that has not synced yet outlasts a move of the library', async () => {
  const { a } = await twoMachines();
  const id = await a.start('Herbs', 'Basil?');
  await a.sync();
  await deleteChats(a.library, [id]);
  await a.sync();
  await restoreChats(a.library, [id]);
  for (const folder of [scratchFolder(), scratchFolder()]) await moveLibrary(a.library, folder);
  await a.sync();
  expect(a.rows()).toMatchObject([{ id }]);
});

test('a process that outlives an update leaves the new version’s index alone', async () => {
  const { another, say } = await withChat();
  const newer = await another();
  newer.keeper.markDamaged();
  newer.keeper.renew();
  newer.index.run('PRAGMA user_version = 9999');
  await expect(say('More')).rejects.toThrow('has been updated');
  expect(newer.keeper.renew()).toBe(false);
});

test('a finished reply that could not be saved before quitting comes back as finished', async () => {
  const mock = await startMock();
  const baseUrl = addressOn(mock, 'compatible');
  const { library, turns, start, until, read } = await chatting({ kind: 'compatible', baseUrl, model: 'm' });
  const away = `${library.root}-away`;
  mock.onMessage('Basil?', () => {
    renameSync(library.root, away);
    return { content: 'Full sun.' };
  });
  const chat = await start('Basil?');
  await until(() => turns.live()[0].unsaved);
  await turns.close();
  await until(() => turns.live().length === 0);
  renameSync(away, library.root);
  await recoverReplies(library);
  const { content, status } = (await read(chat)).messages[1];
  expect([content, status]).toEqual(['Full sun.', undefined]);
});
