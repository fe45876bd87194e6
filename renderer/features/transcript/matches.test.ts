import { expect, test } from 'vitest';
import { countMatches, nthMatch, phrasePattern, soughtWords } from './matches';

const reply = (content, more) => ({ id: 'm', parent: null, role: 'assistant', content, ...more });

test.each([
  ['c++', 'C++ and c++, not cc', 2],
  ['use bold text', 'Use **bold**\ntext', 1],
  ['ÉTÉ', 'cet été', 1],
  ['东京', '去东京的东京塔', 2],
  ['a.b (c', 'a.b (c axb (c', 1],
  ['-\\', 'a-\\b', 1],
])('%j is found in %j as typed', (query, text, count) => {
  expect(countMatches(reply(text), phrasePattern(query))).toBe(count);
});

test('matches come in the order drawn, folded parts included', () => {
  const message = reply('x, x', { reasoning: ' x', tool_calls: [{ id: '1', name: 'f', arguments: '{x}' }] });
  const places = [0, 1, 2, 3, 4].map((nth) => nthMatch(message, phrasePattern('x'), nth));
  expect(places.map((match) => match && `${match.part} ${match.offset}`)).toEqual([
    'reasoning 1',
    'content 0',
    'content 3',
    'call-0 1',
    undefined,
  ]);
});

test('a search result opens at its longest word', () => {
  expect(soughtWords(reply('a b cache'), ['a', '', 'cache', 'not there']).match.offset).toBe(4);
});
