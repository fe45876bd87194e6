import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { applyEdit } from '#shared/chat-edit';
import { toChat } from '../../formats/reading/to-chat';
import { anyChat, chatFrom, historyOf } from '../test-support';
import { chatFileText } from './codec';
import { mergeChat, mergeCopies } from './merge';

const texts = (messages) => messages.map(({ content }) => content);
const NOW = '2027-02-01T00:00:00.000Z';

describe('for any two chats', () => {
  const forAnyTwo = (check) =>
    fc.assert(
      fc.property(anyChat, anyChat, (a, b) => void check(a, b)),
      { numRuns: 1000 },
    );

  test('nothing is lost, and parents still precede children', () =>
    forAnyTwo((a, b) => {
      const { messages } = mergeChat(a, b);
      expect(messages.slice(0, a.messages.length).map(({ id, content }) => [id, content])).toEqual(
        a.messages.map(({ id, content }) => [id, content]),
      );
      for (const { id, content } of b.messages)
        expect(messages.some((each) => each.id.split('~')[0] === id && each.content === content)).toBe(true);
      messages.forEach(({ parent }, position) => {
        expect([null, ...messages.slice(0, position).map(({ id }) => id)]).toContain(parent);
      });
    }));

  test('merging again changes nothing', () =>
    forAnyTwo((a, b) => {
      const merged = mergeChat(a, b);
      expect(mergeChat(merged, b)).toEqual(merged);
      expect(mergeChat(a, a)).toBe(a);
    }));

  test('two machines reach the same file', () =>
    forAnyTwo((a, b) => expect(chatFileText(mergeCopies(a, b))).toBe(chatFileText(mergeCopies(b, a)))));
});

describe('copies with no known base', () => {
  const [EARLIER, LATER] = ['2027-01-10T00:00:00.000Z', '2027-01-20T00:00:00.000Z'];
  const copy = (fields, marks) =>
    chatFrom({ history: [{ role: 'user', content: 'Q', ...marks }], ...fields });

  test('those of version 0.1, with one time for all tags, settings or marks, still merge by it', () => {
    const at = (time) => ({ set_at: { tags: time, settings: time } });
    const old = copy(
      { tags: ['gone'], settings: { system: 'Gone' }, ...at(EARLIER) },
      { pinned: true, marked_at: EARLIER },
    );
    const later = copy({ tags: [], settings: { memory: false }, ...at(LATER) }, { marked_at: LATER });
    const tagged = applyEdit(later, { type: 'set', fields: { tags: ['new'] } }, NOW);
    expect([mergeChat(later, old), mergeChat(old, later), mergeCopies(old, later)]).toEqual([
      later,
      later,
      later,
    ]);
    expect(mergeChat(tagged, old)).toBe(tagged);
  });

  test('what only one has by hand is kept, and a private mark where it cannot be told', () => {
    const set_at = { private: EARLIER };
    const byHand = copy({ tags: ['hand'], private: true, set_at });
    const inApp = applyEdit(
      copy({ private: false, set_at }),
      { type: 'set', fields: { tags: ['app'] } },
      NOW,
    );
    const { tags, private: isPrivate } = mergeCopies(byHand, inApp);
    expect([tags.toSorted(), isPrivate]).toEqual([['app', 'hand'], true]);
  });

  test('making a chat public lifts the mark that was seen, and no later one', () => {
    const set = (chat, isPrivate, time) =>
      applyEdit(chat, { type: 'set', fields: { private: isPrivate } }, time);
    const marked = set(copy(), true, EARLIER);
    const lifted = set(marked, false, NOW);
    expect([marked, set(copy(), true, LATER)].map((each) => mergeCopies(lifted, each).private)).toEqual([
      false,
      true,
    ]);
  });
});

describe('re-importing', () => {
  const source = (updated, title, ...contents) =>
    toChat(
      {
        agent: 'test',
        sourceId: 's',
        title,
        updated,
        messages: historyOf(...contents).map((message, n) => ({ ...message, id: `m${n}` })),
      },
      { modified: new Date(0) },
    ).chat;

  test('a source that grew is followed, and an older export then changes nothing', () => {
    const [old, grown] = [source(1, 'Old', 'Q', 'Half'), source(2, 'New', 'Q', 'Half and the rest', 'More')];
    const merged = mergeChat(old, grown);
    expect([merged.title, texts(activePath(merged)), merged.messages.length]).toEqual([
      'New',
      ['Q', 'Half and the rest', 'More'],
      3,
    ]);
    expect(mergeChat(merged, old)).toBe(merged);
  });

  test('what the user set or continued wins, and the source’s side becomes a branch', () => {
    let chat = applyEdit(source(1, 'Old', 'Q', 'A'), { type: 'set', fields: { title: 'Mine' } }, NOW);
    chat = applyEdit(chat, { type: 'prompt', message: { id: 'own', role: 'user', content: 'Here' } }, NOW);
    const merged = mergeChat(chat, source(2e9, 'New', 'Q', 'A', 'There'));
    expect([merged.title, texts(activePath(merged)), texts(merged.messages)]).toEqual([
      'Mine',
      ['Q', 'A', 'Here'],
      ['Q', 'A', 'Here', 'There'],
    ]);
  });

  test('a message added by hand stays in view as the source grows', () => {
    const chat = source(1, 'T', 'Q', 'A');
    chat.messages.push({ id: 'hand', parent: chat.leaf, role: 'user', content: 'Mine' });
    const merged = mergeChat({ ...chat, leaf: 'hand' }, source(2, 'T', 'Q', 'A', 'More'));
    expect(texts(activePath(merged))).toEqual(['Q', 'A', 'Mine']);
  });

  test('a hand edit outlasts an unchanged source, and a changed one becomes another version', () => {
    const edited = source(1, 'T', 'Q', 'A');
    edited.messages[1].content = 'Corrected';
    expect(mergeChat(edited, source(1, 'T', 'Q', 'A'))).toBe(edited);
    expect(texts(mergeChat(edited, source(2, 'T', 'Q', 'A, revised')).messages)).toEqual([
      'Q',
      'Corrected',
      'A, revised',
    ]);
  });
});
