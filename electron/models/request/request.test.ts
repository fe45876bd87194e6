import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdit } from '#shared/chat-edit';
import { buildContext, focusAt } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { requestFor } from '#shared/context/request';
import { anyChat, chatFrom, historyOf } from '../../store/test-support';

const edited = (chat, ...edits) =>
  edits.reduce((each, edit) => applyEdit(each, edit, '2027-01-01T00:00:00Z'), chat);
const NEXT = { type: 'prompt', message: { id: 'next', role: 'user', content: 'Next' } };
const sent = (chat, prompt) => requestFor(chat, prompt).messages.map(({ content }) => content);

test('the request holds exactly what the slider promised', () => {
  fc.assert(
    fc.property(anyChat, (chat) => {
      const promised = buildContext(outlineOf(chat)).send;
      expect(requestFor(edited(chat, NEXT), 'next').messages.map(({ id }) => id)).toEqual([
        ...promised,
        'next',
      ]);
    }),
  );
});

test('pins reach back past the focus, and exclusions beat both', () => {
  const chat = chatFrom({ history: historyOf('a', 'A', 'b', 'B', 'c', 'C', 'd', 'D') });
  const mark = (position, marks) => ({ type: 'mark', message: chat.messages[position].id, marks });
  const marked = edited(
    chat,
    focusAt(outlineOf(chat), 4),
    mark(1, { pinned: true }),
    mark(4, { excluded: true }),
    NEXT,
  );
  expect(sent(marked, 'next')).toEqual(['a', 'A', 'd', 'D', 'Next']);
});

test('the focus survives an edit of the prompt at which it starts', () => {
  const chat = chatFrom({ history: historyOf('a', 'A', 'b', 'B') });
  const version = {
    type: 'append',
    message: { id: 'b2', parent: chat.messages[1].id, role: 'user', content: 'b, edited' },
  };
  expect(sent(edited(chat, focusAt(outlineOf(chat), 2), version, NEXT), 'next')).toEqual([
    'b, edited',
    'Next',
  ]);
});
