import { expect, test } from 'vitest';
import { linkedMessage } from '#shared/chat/message-link';
import { setProjectPrivate } from '../../store/privacy/mark-private';
import { chatFrom, historyOf } from '../../store/test-support';
import { memoryLibrary } from '../memory/test-support';
import { readPastChat, searchPastChats } from './past-chats';

const holding = (history) => {
  const { messages, leaf } = chatFrom({ title: '', history });
  return { messages, leaf };
};

test('neither private chats, private projects, notes nor the asking chat are found or read', async () => {
  const { library, chat } = await memoryLibrary();
  const open = await chat();
  const hidden = [await chat(), await chat({ private: true }), await chat({ project: 'My garden' })];
  await setProjectPrivate(library, 'my-garden', true);
  const request = { from: hidden[0], longest: 5000 };

  const { content, sources } = await searchPastChats(library, request, 'sun');
  const rows = content.split('\n').map((line) => JSON.parse(line));
  const [hit] = rows;
  expect(rows.filter(({ id }) => id !== open)).toEqual([]);
  expect(hit).toMatchObject({ id: open, title: 'Herbs', text: 'Assistant: Full sun.' });
  expect(sources.map(({ url }) => linkedMessage(url))).toEqual([{ chat: open, message: hit.message }]);
  expect((await readPastChat(library, request, hit)).content).toMatch(/^# Herbs.*\n\nassistant: Full sun\.$/);
  for (const id of hidden)
    await expect(readPastChat(library, request, { id })).rejects.toThrow('no such past chat');
});

test('a long chat is read in bounded pages that lose nothing', async () => {
  const { library, chat } = await memoryLibrary();
  const id = await chat(holding(historyOf('§ '.repeat(2000), ...Array(90).fill('§'), '§ '.repeat(900))));
  let marks = 0;
  for (let place = {}; place; ) {
    const { content } = await readPastChat(library, { from: '', longest: 1500 }, { id, ...place });
    expect(content.length).toBeLessThanOrEqual(1500);
    marks += content.split('§').length - 1;
    place = JSON.parse(/read with (.*)]$/.exec(content)?.[1] ?? 'null');
  }
  expect(marks).toBe(2990);
});

test('secrets and excluded exchanges stay behind', async () => {
  const { library, chat } = await memoryLibrary();
  const key = `sk-ant-api03-${'Zq8'.repeat(30)}`;
  const history = historyOf(`Deploy with ${key} today`, 'Done.', 'Deploy to the moon', 'No.');
  history[2].excluded = true;
  const id = await chat(holding(history));
  const request = { from: '', longest: 5000 };
  const seen = [
    await readPastChat(library, request, { id }),
    await searchPastChats(library, request, 'today'),
    await searchPastChats(library, request, 'moon'),
  ].map(({ content }) => content);
  expect(seen[0]).toContain('Deploy with [redacted] today');
  expect(seen[1]).toContain('today');
  expect(seen.join()).not.toMatch(/Zq8|moon/);
});
