import { readFile, rename } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { attachmentPath, saveAttachment } from '../library/attachments';
import { newChat } from '../library/new-chat';
import { createChat, editChat } from '../library/save';
import { scratchLibrary } from '../library/test-support';
import { TemporaryChats } from './temporary-chats';

const prompt = (id) => [{ type: 'prompt', message: { id, role: 'user', content: id } }];

async function temporaryChat() {
  const scratch = await scratchLibrary();
  const { library } = scratch;
  const disk = {
    create: (chat) => createChat(library, chat),
    edit: (id, edits) => editChat(library, id, edits),
    saveAttachment: (...args) => saveAttachment(library.root, ...args),
    readAttachment: (...args) => readFile(attachmentPath(library.root, ...args)),
  };
  const temporary = new TemporaryChats(disk, () => {});
  const chat = newChat('Temporary');
  temporary.store.markTemporary(chat.id);
  await temporary.store.create(chat);
  await temporary.store.edit(chat.id, prompt('before'));
  return { ...scratch, temporary, store: temporary.store, id: chat.id };
}

test('saving keeps the attachments, and what arrives while it is under way', async () => {
  const { temporary, store, id, chats } = await temporaryChat();
  const file = await store.saveAttachment(id, 'Photo.PNG', Buffer.from('pixels'));
  expect(await chats()).toEqual([]);
  await Promise.all([temporary.save(id), store.edit(id, prompt('during')), temporary.save(id)]);
  expect(store.isTemporary(id)).toBe(false);
  expect(await chats()).toMatchObject([{ id, messages: [{ id: 'before' }, { id: 'during' }] }]);
  expect(String(await store.readAttachment(id, file))).toBe('pixels');
});

test('a failed save leaves the chat in memory, to be saved later', async () => {
  const { temporary, store, id, chats, library } = await temporaryChat();
  await rename(library.root, `${library.root}-away`);
  await expect(temporary.save(id)).rejects.toThrow();
  expect(store.isTemporary(id)).toBe(true);
  await rename(`${library.root}-away`, library.root);
  await temporary.save(id);
  expect(await chats()).toMatchObject([{ messages: [{ id: 'before' }] }]);
});
