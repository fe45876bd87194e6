import { expect, test } from 'vitest';
import { argumentRows, describeCalls } from './look-ups';

const step = (name, input, result = {}) => [
  { role: 'assistant', tool_calls: [{ id: 'c', name, arguments: input }] },
  { role: 'tool', tool_call_id: 'c', ...result },
];
const sources = ['Plans', 'Tiers', 'Trials'].map((title, at) => ({ title, url: `chat:${at}abc` }));

test.each([
  [step('recall', '{"question":"pricing?"}', { sources }), 'Searched your chats for pricing: 3 found'],
  [step('recall', '{"question":"figs"}', { status: 'stopped' }), 'Did not search your chats for figs'],
  [step('search_past_chats', '{"query":"figs"}'), 'Searched your chats for figs: nothing found'],
  [step('recall', '{"quest'), 'Searched your chats for anything: nothing found'],
  [step('read_past_chat', '{"id":"1abc"}', { sources }), 'Read your chat “Tiers”'],
  [step('ls', '{}'), 'Called ls'],
  [['ls', 'cat', 'cat'].flatMap((name) => step(name, '{}')), '3 tool calls: ls, cat'],
])('calls are told in one line: %#', (messages, line) => {
  expect(describeCalls(messages)).toBe(line);
});

test('approval shows every value, however deep', () => {
  expect(argumentRows({ path: 'a\nb', edits: [{ to: null }, 2], flags: [] })).toEqual([
    ['path', 'a\nb'],
    ['edits 1.to', 'null'],
    ['edits 2', '2'],
    ['flags', 'empty'],
  ]);
});
