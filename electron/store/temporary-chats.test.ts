import { rename } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { newChat } from './chats/new-chat';

import { scratchLibrary, storeOver } from './test-support';

const prompt = (id) => [{ type: 'prompt', message: { id, role: 'user', content: id } }];

async function temporaryChat() {
  const scratch = await scratchLibrary();
  const store = storeOver(scratch.library);
  const chat = newChat('Temporary');
  store.keepInMemory(chat.id);
  await store.create(chat);
  await store.edit(chat.id, prompt('before'));
  return { ...scratch, store, id: chat.id };
}

test('saving keeps the attachments, and what arrives while it is under way', async () => {
  const { store, id, chats } = await temporaryChat();
  const file = await store.saveAttachment(id, 'Photo.PNG', Buffer.from('pixels'));
  expect(await chats()).toEqual([]);
  await Promise.all([store.save(id), store.edit(id, prompt('during')), store.save(id)]);
  expect(JSON.parse(await store.view(id)).isTemporary === true).toBe(false);
  expect(await chats()).toMatchObject([{ id, messages: [{ id: 'before' }, { id: 'during' }] }]);
  expect(String(await store.readAttachment(id, file))).toBe('pixels');
});

test('a failed save leaves the chat in memory, to be saved later', async () => {
  const { store, id, chats, library } = await temporaryChat();
  await rename(library.root, `${library.root}-away`);
  await expect(store.save(id)).rejects.toThrow();
  expect(JSON.parse(await store.view(id)).isTemporary === true).toBe(true);
  await rename(`${library.root}-away`, library.root);
  await store.save(id);
  expect(await chats()).toMatchObject([{ messages: [{ id: 'before' }] }]);
});
