import { expect, test } from 'vitest';
import { toChat } from '../../formats/reading/to-chat';
import { withErasure } from '../../store/chats/erasure';
import { mergeChat, mergeCopies } from '../../store/chats/merge';
import { saveAttachment } from '../../store/library/attachments';
import { changeChat } from '../../store/library/save';
import { filesHolding, historyOf } from '../../store/test-support';
import { deleteChats } from '../../store/trash/trash';
import { backUpNow } from '../backup/daily';
import { settleFindings, sync } from './sync';
import { twoMachines } from './test-support';

const KEY = `sk-ant-api03-${'Zq7x'.repeat(20)}`;

const stoppedAt = async ({ library }) => (await sync(library)).secrets.map(({ id }) => id);

test('an erased secret is never pushed, and stays erased through re-imports and merges', async () => {
  const { a, b, inTurn, everythingPushed } = await twoMachines();
  const source = { history: historyOf(`My key is ${KEY}, is it right?`, `Yes, ${KEY} is.`) };
  for (const each of [a, b]) await each.importing(source);
  await a.start('Harmless', 'Hello');
  const result = await sync(a.library);
  expect(JSON.stringify(result)).not.toContain('Zq7x');
  expect([result.secrets.length, everythingPushed()]).toEqual([1, '']);

  await settleFindings(a.library, await stoppedAt(a), 'erase');
  expect(filesHolding(a, 'Zq7x')).toEqual([]);
  await inTurn(a, b, a);
  for (const each of [a, b]) {
    expect(await each.importing(source)).toMatchObject({ unchanged: 1 });
    const { id } = each.rows().find(({ title }) => title === 'My key is [redacted]');
    expect(await each.texts(id)).toEqual(['My key is [redacted], is it right?', 'Yes, [redacted] is.']);
  }
  expect(everythingPushed()).not.toContain('Zq7x');
});

test('it is found in reasoning, tool calls, attachments, notes and events, and erased from the daily backups too', async () => {
  const { a, b, inTurn, everythingPushed } = await twoMachines();
  const ids = [await a.start('1'), await a.start('2'), await a.start('3')];
  const file = await saveAttachment(a.library, ids[2], 'a.env', Buffer.from(`PORT=1\nKEY=${KEY}\n`));
  await a.say(ids[0], 'x', { reasoning: `Use\n${KEY}` });
  await a.say(ids[1], 'x', {
    tool_calls: [{ id: 'c', name: 'n', arguments: JSON.stringify({ run: `a\n${KEY}` }) }],
  });
  await a.say(ids[2], 'x', { attachments: [{ name: 'a.env', media_type: 'text/plain', file }] });
  a.put('memory/MEMORY.md', `Key: ${KEY}\n`);
  a.put('memory/events.jsonl', `${JSON.stringify({ text: `a\n${KEY}` })}\n`);
  const found = await stoppedAt(a);
  expect(found.length).toBe(5);
  await backUpNow(a.library);
  await settleFindings(a.library, found, 'erase');
  await inTurn(a, b);
  expect([filesHolding(a, 'Zq7x'), everythingPushed().includes('Zq7x')]).toEqual([[], false]);
  expect(filesHolding(b, 'PORT=1\nKEY=[redacted]\n').length).toBe(1);
  expect(JSON.parse(b.read('memory/events.jsonl'))).toEqual({ text: 'a\n[redacted]' });
});

test('one that is let through stops neither machine again, but another still does', async () => {
  const { a, b, inTurn } = await twoMachines();
  const id = await a.start('Keys', `Try ${KEY}`);
  await settleFindings(a.library, await stoppedAt(a), 'allow');
  await inTurn(a, b);
  await b.say(id, `Again: ${KEY}`);
  await b.sync();
  await b.say(id, 'DB_PASSWORD=hunter2hunter2');
  expect((await sync(b.library)).secrets).toMatchObject([
    { label: 'Keys', excerpt: 'DB_PASSWORD=hun••••••' },
  ]);
  await expect(settleFindings(b.library, ['typo'], 'erase')).rejects.toThrow('did not stop at "typo"');
});

test('a stopped sync still receives, and deleting the chat clears the way', async () => {
  const { a, b, everythingPushed } = await twoMachines();
  await b.start('News', 'x');
  await b.sync();
  const id = await a.start('Keys', KEY);
  expect(await sync(a.library)).toMatchObject({ received: 1, sent: 0 });
  await deleteChats(a.library, [id]);
  await a.sync();
  expect(everythingPushed()).not.toContain('Zq7x');
});

test('a source that finishes an erased message adds only its new words', () => {
  const source = (content) =>
    toChat(
      { agent: 't', sourceId: 's', title: 'T', messages: [{ id: 'm', role: 'assistant', content }] },
      { modified: new Date(0) },
    ).chat;
  const [half, whole] = [source(`Use ${KEY} and`), source(`Use ${KEY} and retry.`)];
  const [message] = half.messages;
  const erased = { ...half, messages: [withErasure({ ...message, content: 'Use [redacted] and' }, message)] };
  const merged = mergeChat(erased, whole);
  expect(merged.messages.map(({ content }) => content)).toEqual(['Use [redacted] and retry.']);
  for (const other of [half, whole, erased]) expect(mergeCopies(other, merged)).toEqual(merged);
});

test('a summary that repeats it stays erased too', async () => {
  const { a } = await twoMachines();
  const id = await a.start('Keys', 'x');
  const time = '2020-01-01T00:00:00Z';
  const summaries = [{ id: 's', text: `Uses ${KEY}`, covers: [], digest: '', time, changed_at: time }];
  const before = await changeChat(a.library, { id, apply: (chat) => ({ ...chat, summaries }) });
  await settleFindings(a.library, await stoppedAt(a), 'erase');
  const [after] = await a.chats();
  expect(mergeChat(before, after).summaries).toMatchObject([{ text: 'Uses [redacted]' }]);
});
