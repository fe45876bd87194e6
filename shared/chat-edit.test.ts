import { expect, test } from 'vitest';
import { activePath } from './chat/tree';
import { applyEdit } from './chat-edit';

const NOW = '2027-01-01T00:00:00.000Z';
const EMPTY = { id: '0'.repeat(16), date: NOW, updated: NOW, messages: [], leaf: null };

const edited = (chat, ...edits) => edits.reduce((each, edit) => applyEdit(each, edit, NOW), chat);
const prompt = (id, replaces?, more = {}) => ({
  type: 'prompt',
  message: { id, role: 'user', content: id },
  replaces,
  ...more,
});
const reply = (id, parent) => ({ type: 'append', message: { id, parent, role: 'assistant', content: id } });
const show = (message) => ({ type: 'show-branch', message });
const shown = (chat) => activePath(chat).map(({ id }) => id);

test('a branch comes back with the versions that were chosen on it, however it was left', () => {
  const chosen = edited(EMPTY, prompt('a'), reply('A1', 'a'), reply('A2', 'a'), reply('A3', 'a'), show('A2'));
  const back = edited(chosen, prompt('b', 'a'), reply('B1', 'b'), reply('B2', 'b'), show('a'));
  expect(shown(back)).toEqual(['a', 'A2']);
  expect(shown(edited(back, show('b')))).toEqual(['b', 'B2']);
  expect(shown(edited(back, show('A1'), prompt('c'), show('b'), show('a')))).toEqual(['a', 'A1', 'c']);
});

test('a new version of a prompt keeps its pin, and the images that were not taken off', () => {
  const images = [{ data: 'one' }, { data: 'two' }];
  const first = { type: 'prompt', message: { id: 'a', role: 'user', content: 'a', images } };
  const pinned = edited(EMPTY, first, { type: 'mark', message: 'a', marks: { pinned: true } });
  const versionWithout = (withoutImages) => edited(pinned, prompt('b', 'a', { withoutImages })).messages[1];
  expect(versionWithout([0])).toMatchObject({ pinned: true, images: [{ data: 'two' }] });
  expect(versionWithout([0, 1])).not.toHaveProperty('images');
});
