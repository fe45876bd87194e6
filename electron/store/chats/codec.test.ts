import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { anyChat, chatFrom, historyOf } from '../test-support';
import { chatFileText } from './codec';

const saved = (file) => JSON.parse(chatFileText(chatFrom(file)));
const byId = (chat) => ({ ...chat, messages: chat.messages.toSorted((a, b) => a.id.localeCompare(b.id)) });

test('any chat survives being written and read', () => {
  fc.assert(
    fc.property(
      anyChat,
      (chat) => void expect(byId(chatFrom(JSON.parse(chatFileText(chat))))).toEqual(byId(chat)),
    ),
  );
});

test('unknown fields, unusable values and damaged entries are not shown, and not erased', () => {
  const call = { id: 'c', name: 'look', arguments: '{}' };
  const file = {
    title: 'Kept',
    date: 'last Tuesday',
    plan: { steps: 3 },
    history: [
      'stray',
      { role: 'user', content: 'Hi', mood: 'calm', time: 5 },
      { role: 'narrator', content: 'Meanwhile' },
      { role: 'assistant', content: '', tool_calls: [call, { id: 7 }] },
    ],
  };
  expect(activePath(chatFrom(file))).toMatchObject([{ content: 'Hi' }, { tool_calls: [call] }]);
  expect(saved(file)).toMatchObject({
    plan: file.plan,
    history: file.history,
    date: expect.stringMatching(/^2027/),
  });
});

test('entries copied by hand, and branches that loop or dangle, all stay', () => {
  const copy = { id: 'same', role: 'user', content: 'Twice' };
  const branch = (id, parent) => ({ id, parent, role: 'user', content: id });
  const chat = chatFrom({
    history: [copy, copy],
    branches: [branch('x', 'y'), branch('y', 'x'), branch('z', 'gone')],
  });
  expect(new Set(chat.messages.map(({ id }) => id)).size).toBe(5);
  expect(activePath(chat)).toHaveLength(2);
});

test('any JSON as a history is read without a crash, and a save keeps every entry', () => {
  fc.assert(
    fc.property(
      fc.array(fc.jsonValue()),
      (history) => void expect(saved({ history }).history).toHaveLength(history.length),
    ),
  );
});

test('a newer format is refused', () => {
  expect(() => chatFrom({ format: 2, history: [] })).toThrow('newer Backscroll');
});

test('ids derived from text never change', () => {
  expect(chatFrom({ history: historyOf('Basil?', 'Full sun.') }).leaf).toBe('01fb0a0b16b4c182');
});
