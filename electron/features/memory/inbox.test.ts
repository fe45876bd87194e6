import { expect, test } from 'vitest';
import { organiseChats } from '../../store/library/organise';
import { readEvents } from '../../store/notes/events';
import { addLogEntries } from '../../store/privacy/daily-log';
import { deleteChats } from '../../store/trash/trash';
import { memoryInbox, settleEntry, unsettleEntry } from './inbox';
import { loadMemory } from './load-memory';
import { memoryLibrary, NOW } from './test-support';

async function inboxOf(texts, fields?) {
  const scratch = await memoryLibrary();
  const id = await scratch.chat(fields);
  await addLogEntries(scratch.library, { chat: id, provider: 'my provider', texts }, NOW);
  return {
    ...scratch,
    id,
    inbox: () => memoryInbox(scratch.library, NOW),
    sentTo: (provider, chat = {}) => loadMemory(scratch.library, chat, provider, 4000, NOW).text,
  };
}

test('lists what models noted lately with its source, and none of the user’s own lines', async () => {
  const { library, id, note, inbox } = await inboxOf(['Grows basil.', 'Likes mint.']);
  const noted = (text) => `- ${text} <!-- noted by p in chat ${id} -->\n`;
  note('daily/2027-02-20.md', `- Mine.\n${noted('Earlier.')}`);
  note('daily/2027-02-21.md', Buffer.from([0xc3, 0x28]));
  note('daily/2026-12-01.md', noted('Long ago.'));
  expect(inbox().map(({ entry }) => entry.text)).toEqual(['Likes mint.', 'Grows basil.', 'Earlier.']);
  expect(inbox()[0]).toMatchObject({ provider: 'my provider', title: 'Herbs', refusal: undefined });
  await deleteChats(library, [id]);
  expect(inbox()).toEqual([]);
});

test('a reworded entry becomes lasting memory with a receipt, once, and can be taken back', async () => {
  const { library, note, read, inbox, sentTo } = await inboxOf(['Grows basil.']);
  note('MEMORY.md', '# Me');
  const [item] = inbox();
  const added = await settleEntry(library, { ...item, keepAs: 'Grows thyme.' });
  await expect(settleEntry(library, { ...item, keepAs: 'Again.' })).rejects.toMatchObject({
    code: 'entryGone',
  });
  expect(inbox()).toEqual([]);
  expect(sentTo('another')).toContain('- Grows thyme.');
  expect(sentTo('my provider')).not.toContain('basil');
  expect(readEvents(library)).toMatchObject([{ summary: 'Grows thyme.', chat: item.entry.chat }]);

  await unsettleEntry(library, item, added);
  expect([inbox(), read('MEMORY.md')]).toEqual([[item], '# Me']);
  expect(sentTo('another')).not.toContain('Grows');
});

test('undoing takes out its own line alone, whatever was kept after it', async () => {
  const { library, read, inbox } = await inboxOf(['Tea.', 'Tea. And cake.']);
  const [long, short] = inbox();
  const added = await settleEntry(library, { ...short, keepAs: 'Tea.' });
  await settleEntry(library, { ...long, keepAs: long.entry.text });
  await unsettleEntry(library, short, added);
  expect(read('MEMORY.md')).toBe('- Tea. And cake.\n');
});

test('an entry from a project’s chat is kept for that project alone', async () => {
  const { library, inbox, sentTo } = await inboxOf(['Ships Friday.'], { project: 'My app' });
  await settleEntry(library, { ...inbox()[0], keepAs: 'Ships Friday.' });
  expect(sentTo('another', { project: 'My app' })).toContain('Ships Friday.');
  expect(sentTo('another')).toBe('');
});

test('an entry whose chat has become private can be dismissed, and not kept', async () => {
  const { library, id, inbox, sentTo } = await inboxOf(['Has a rash.']);
  await organiseChats(library, [{ ids: [id], change: { mark: 'private', on: true } }]);
  const [item] = inbox();
  await expect(settleEntry(library, { ...item, keepAs: 'Has a rash.' })).rejects.toThrow(item.refusal);
  expect([inbox(), sentTo('another')]).toEqual([[item], '']);
  await settleEntry(library, item);
  expect(inbox()).toEqual([]);
});
