import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eraseChats } from '../store/library/erase';
import { reconcile } from '../store/library/reconcile';
import { filesHolding, historyOf, scratchLibrary } from '../store/test-support';
import { deleteChats, restoreChats } from '../store/trash/trash';
import { listTrash, TrashIndex } from '../store/trash/trash-index';
import { search } from './search';
import { tableIds, tableMonths, tablePage, tablePreview, tableUntidy } from './table';

const VIEW = { place: 'library', query: '', sort: 'title', isDescending: false };
const LONG = 'and so on '.repeat(30);
const idOf = (n) => n.toString(16).padStart(16, '0');

/** Each chat is its title, its messages' texts and any other fields. Its id is its place. */
async function tableOf(...chats) {
  const scratch = await scratchLibrary();
  for (const [n, [title, texts, fields]] of chats.entries()) {
    const chat = {
      id: idOf(n),
      title,
      date: '2026-01-15T12:00:00Z',
      history: historyOf(...texts),
      ...fields,
    };
    scratch.write(`library/chats/${n}.json`, chat);
  }
  await reconcile(scratch.library);
  const titles = (view, index = scratch.library.index) =>
    tablePage(index, { ...VIEW, ...view }, 0, 99).rows.map(({ title }) => title);
  return { ...scratch, titles };
}

test('it holds only chats with every word, where ranked search would guess', async () => {
  const { library, titles, write } = await tableOf(
    ['Both', ['Sourdough starter', 'Feed it rye.'], { project: 'Food' }],
    ['One', ['Sourdough pizza'], { date: '2025-03-10T12:00:00Z' }],
    ['Other', ['A starter motor, bought in March 2025']],
  );
  write('library/memory/MEMORY.md', 'Sourdough starter');
  await reconcile(library);
  expect(titles({ query: 'sourdough starter' })).toEqual(['Both']);
  expect(titles({ query: 'where is the sourdough starter?' })).toEqual(['Both']);
  for (const query of ['sourdough motor', 'sourdogh ']) {
    expect(search(library.index, query, {}, 9).total).toBeGreaterThan(0);
    expect(titles({ query })).toEqual([]);
  }
  expect(titles({ query: 'sourdough -pizza' })).toEqual(['Both']);
  expect(titles({ query: '-pizza' })).toEqual(['Both', 'Other']);
  expect(titles({ query: 'project:food' })).toEqual(['Both']);
  expect(titles({ query: 'March 2025' })).toEqual(['One', 'Other']);
  expect(titles({ query: 'sourdough March 2025' })).toEqual(['One']);
  expect(titles({ query: '...' })).toEqual([]);
  expect(tablePage(library.index, { ...VIEW, query: 'since:soon' }, 0, 9)).toMatchObject({
    total: 0,
    problem: expect.stringContaining('soon'),
  });
});

test('it sorts by any column, pages, and follows a change', async () => {
  const paid = (cost) => ({ history: [{ role: 'assistant', content: 'x', usage: { cost } }] });
  const { library, titles } = await tableOf(
    ['banana', ['a', 'b', 'c'], { project: 'Z' }],
    ['Apple', [], { ...paid(2), project: 'y' }],
    ['Cherry', [], paid(10)],
  );
  expect(titles({})).toEqual(['Apple', 'banana', 'Cherry']);
  expect(titles({ sort: 'cost', isDescending: true })).toEqual(['Cherry', 'Apple', 'banana']);
  expect(titles({ sort: 'project' })).toEqual(['Apple', 'banana', 'Cherry']);
  expect(titles({ sort: 'project', isDescending: true })).toEqual(['banana', 'Apple', 'Cherry']);
  expect(tableIds(library.index, VIEW, 1)).toEqual([0, 2].map(idOf));
  await deleteChats(library, [idOf(0)]);
  expect(tablePage(library.index, VIEW, 1, 1)).toMatchObject({
    total: 2,
    rows: [{ title: 'Cherry', cost: 10 }],
  });
});

test('it suggests what to tidy, but no pinned chat, and never every copy', async () => {
  const { library, titles } = await tableOf(
    ['Greeting', ['hi', 'Hello!']],
    ['Pinned greeting', ['yo'], { pinned: true }],
    ['Picture', [], { history: [{ role: 'user', content: '', images: [{ data: 'AAAA' }] }] }],
    ['New chat', [`Unnamed ${LONG}`]],
    ['Copy A', [LONG]],
    ['Filed copy', [LONG], { project: 'Work' }],
    ['Copy B', [LONG]],
    ['Longer', [LONG, 'More']],
  );
  expect(titles({ only: 'one-line' })).toEqual(['Greeting']);
  expect(titles({ only: 'untitled' })).toEqual(['New chat']);
  expect(titles({ only: 'duplicate' })).toEqual(['Copy A', 'Copy B']);
  expect(tableUntidy(library.index, '')).toEqual({ 'one-line': 1, untitled: 1, duplicate: 2 });
  expect(tableUntidy(library.index, 'hello')).toEqual({ 'one-line': 1, untitled: 0, duplicate: 0 });
  await deleteChats(library, tableIds(library.index, { ...VIEW, only: 'duplicate' }, 0));
  expect([titles({ only: 'duplicate' }), titles({ query: 'copy' })]).toEqual([[], ['Filed copy']]);
});

test('a month’s count is what its filter finds, at the month’s very edges too', async () => {
  const at = (...parts) => ({ date: new Date(...parts).toISOString(), agent: 'claude' });
  const { library, titles } = await tableOf(
    ['Before', ['a'], at(2026, 1, 28, 23, 59)],
    ['First', ['a'], at(2026, 2, 1)],
    ['Last', ['a'], at(2026, 2, 31, 23, 59)],
  );
  expect(tableMonths(library.index, { query: '' })).toEqual([
    { month: '2026-02', agent: 'claude', chats: 1 },
    { month: '2026-03', agent: 'claude', chats: 2 },
  ]);
  expect(titles({ query: 'since:2026-03-01 before:2026-04-01' })).toEqual(['First', 'Last']);
});

test('the Trash is searched, previewed and erased one chat at a time', async () => {
  const scratch = await tableOf(
    ['Kept', ['Basil']],
    ['Herbs', ['Basil?', 'Zanzibarian sun.']],
    ['Tea', ['Oolong']],
    ['Back', ['Basil']],
  );
  const { library, titles, write } = scratch;
  await deleteChats(library, [1, 2, 3].map(idOf));
  for (const n of [1, 2, 3]) utimesSync(join(library.root, `trash/${idOf(n)}.json`), 9 - n, 9 - n);
  expect(listTrash(library).map(({ title }) => title)).toEqual(['Herbs', 'Tea', 'Back']);

  const trash = new TrashIndex();
  const found = (query) =>
    titles(
      { query },
      trash.current(library, () => query !== ''),
    );
  expect(found('')).toEqual(['Back', 'Herbs', 'Tea']);
  expect(found('basil')).toEqual(['Back', 'Herbs']);
  expect(titles({ query: 'basil' })).toEqual(['Kept']);
  const { messages } = tablePreview(trash.current(library), VIEW, idOf(1), 0);
  expect(messages.map(({ text }) => text)).toEqual(['Basil?', 'Zanzibarian sun.']);

  await restoreChats(library, [idOf(3)]);
  await eraseChats(library, [idOf(1)]);
  expect([found('basil'), found(''), filesHolding(scratch, 'anzibarian')]).toEqual([[], ['Tea'], []]);

  // A damaged copy of a chat goes without what belongs to the sound one.
  write(`library/trash/unreadable-1-${idOf(2)}.json`, `{"id": "${idOf(2)}",`);
  write(`library/attachments/${idOf(2)}/leaf.txt`, 'Leaf');
  await eraseChats(library, [listTrash(library)[0].id]);
  expect([found(''), readdirSync(join(library.root, 'attachments', idOf(2)))]).toEqual([
    ['Tea'],
    ['leaf.txt'],
  ]);
});

test('a bulk delete is announced as it goes', async () => {
  const { library, rows } = await tableOf(...Array.from({ length: 70 }, () => ['Junk', ['x']]));
  const left = [];
  library.feed.on('change', () => left.push(rows().length));
  await deleteChats(library, tableIds(library.index, VIEW, 0));
  expect(left).toEqual([6, 0]);
});
