import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { applyEdit } from '#shared/chat-edit';
import { attachmentPath, saveAttachment } from '../../store/library/attachments';
import { createChat, readChat } from '../../store/library/save';
import { Chats } from '../../store/temporary-chats';
import { chatFrom, forkInLibrary, historyOf, scratchLibrary } from '../../store/test-support';
import { forkChat } from './fork';

const BYTES = Buffer.from('picture');

function chatWith(file) {
  const history = historyOf('One', 'Two', 'Three', 'Four');
  history[0].attachments = [{ name: 'cat.png', media_type: 'image/png', file }];
  return chatFrom({
    title: 'Cats',
    agent: 'chatgpt',
    source_id: 'x',
    private: true,
    archived: true,
    history,
  });
}

test('a fork is a chat of its own, up to the message, with its own copies of files', async () => {
  const { library } = await scratchLibrary();
  const file = await saveAttachment(library, chatWith().id, 'cat.png', BYTES);
  const source = chatWith(file);
  await createChat(library, { ...source, focus: { after: source.messages[3].id } });
  const forkAt = async (id, message) => readChat(library, await forkInLibrary(library, id, message));

  const fork = await forkAt(source.id, source.messages[1].id);
  expect(fork).toMatchObject({ title: 'Cats (fork)', agent: 'backscroll', private: true });
  expect([fork.source_id, fork.archived, fork.focus]).toEqual([undefined, undefined, undefined]);
  expect(fork.messages.map(({ content }) => content)).toEqual(['One', 'Two']);
  rmSync(attachmentPath(library, source.id, file));
  expect(readFileSync(attachmentPath(library, fork.id, file))).toEqual(BYTES);

  expect((await forkAt(fork.id, fork.leaf)).title).toBe('Cats (fork)');
  const withoutFile = await forkAt(source.id, source.leaf);
  expect(withoutFile.messages[0].attachments).toEqual([{ name: 'cat.png', media_type: 'image/png' }]);
  await expect(forkAt(source.id, 'gone')).rejects.toThrow('no longer in this chat');
});

test('a fork of a temporary chat needs no disk', async () => {
  const store = new Chats(undefined, () => {});
  store.keepInMemory(chatWith().id);
  const file = await store.saveAttachment(chatWith().id, 'cat.png', BYTES);
  const source = chatWith(file);
  await store.create(source);
  const id = await forkChat(store, source.id, source.leaf);
  expect((await store.read(id)).messages).toHaveLength(4);
  expect(await store.readAttachment(id, file)).toEqual(BYTES);
});

test('a new version of a prompt keeps its inline images', () => {
  const images = [{ data: 'AAAA', media_type: 'image/png' }];
  const chat = chatFrom({ title: '', history: [{ role: 'user', content: 'Look', images }] });
  const message = { id: 'new', role: 'user', content: 'Look again' };
  const edited = applyEdit(chat, { type: 'prompt', message, replaces: chat.leaf }, chat.date);
  expect(edited.messages[1]).toMatchObject({ parent: null, images });
});
