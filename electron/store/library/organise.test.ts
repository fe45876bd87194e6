import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelsInUse, listChats } from '../index/list';
import { idsOverCap, listIds, listPage, summarise } from '../index/sidebar-list';
import { historyOf, scratchLibrary } from '../test-support';
import { deleteChats } from '../trash/trash';
import { emptyTrash } from './erase';
import { organiseChats } from './organise';
import { reconcile } from './reconcile';

const idOf = (n) => String(n).padStart(16, '0');

/** Chat n is n days newer than chat 0. */
async function libraryOf(heads) {
  const scratch = await scratchLibrary();
  heads.forEach((head, n) => {
    const date = new Date(Date.UTC(2026, 0, 1 + n)).toISOString();
    const chat = { id: idOf(n), title: `${n}`, date, agent: 'backscroll', history: historyOf('Hi'), ...head };
    scratch.write(`library/chats/${n}.json`, chat);
  });
  await reconcile(scratch.library);
  const { index } = scratch.library;
  const listed = (view = {}) => listPage(index, view, 0, 1000).rows.map(({ title }) => Number(title));
  return { ...scratch, index, listed };
}

test('folded groups leave the list, and pins only when there are many', async () => {
  const { library, write } = await scratchLibrary();
  for (let n = 0; n < 6; n++)
    write(`library/chats/${n}.json`, {
      title: `${n}`,
      date: `2026-0${n + 1}-15T12:00:00Z`,
      pinned: n < 2,
      history: [],
    });
  await reconcile(library);
  const folded = (...folds) => {
    const { rows, total, closed } = listPage(library.index, { folds }, 0, 9);
    expect([total, listIds(library.index, { folds }, 0)]).toEqual([rows.length, rows.map(({ id }) => id)]);
    return [rows.map(({ title }) => title).join(''), closed.map(({ chats }) => chats)];
  };
  expect(folded({ group: 'Pinned', above: 2 })).toEqual(['105432', []]);
  expect(folded({ group: 'Pinned', above: 1 })).toEqual(['5432', [2]]);
  expect(folded({ group: 'Spring', since: '2026-02', before: '2026-05' })).toEqual(['1054', [2]]);
});

test('pinned chats come first, the archive is apart, and the command line still lists every chat', async () => {
  const { index, listed, rows } = await libraryOf([{ pinned: true }, { archived: true }, {}, {}]);
  expect(listed()).toEqual([0, 3, 2]);
  expect(listed({ archived: true })).toEqual([1]);
  expect(listIds(index, {}, 1, 1)).toEqual([idOf(3)]);
  expect(rows()).toHaveLength(4);
});

test('filters combine, and labels that differ in case are one', async () => {
  const { index, listed } = await libraryOf([
    { tags: ['Work', '100%"'], project: 'app' },
    { tags: ['work'], agent: 'chatgpt' },
    { tags: ['workshop'], project: 'App' },
  ]);
  expect(listed({ tag: 'WORK' })).toEqual([1, 0]);
  expect(listed({ tag: '100%"' })).toEqual([0]);
  expect(listed({ tag: 'work', project: 'app' })).toEqual([0]);
  expect(listChats(index, { before: '2026-01-02T00:00:00.000Z' }, 0, -1)).toMatchObject([{ title: '0' }]);
  expect(labelsInUse(index).projects).toEqual([{ name: 'App', chats: 2 }]);
  expect(summarise(index, [idOf(0), idOf(1)]).tags).toEqual([
    { name: 'Work', chats: 2 },
    { name: '100%"', chats: 1 },
  ]);
});

test('a busy coding agent shows only its pinned and latest chats, until it is the filter', async () => {
  const captured = Array.from({ length: 30 }, (_, n) => ({ agent: 'claude-code', pinned: n === 0 }));
  const { index, listed } = await libraryOf([{}, { agent: 'codex' }, ...captured]);
  expect(listed()).toEqual([2, 31, 30, 1, 0]);
  expect(listIds(index, {}, 0)).toEqual([2, 31, 30, 1, 0].map(idOf));
  expect(listPage(index, {}, 0, 1)).toMatchObject({ total: 5, folded: [{ name: 'claude-code', chats: 30 }] });
  expect(listed({ agent: 'claude-code' })).toHaveLength(30);
});

test('undo puts back exactly what any change altered', async () => {
  const heads = [{}, { tags: ['a'], project: 'p' }, { tags: ['A', 'b'], pinned: true }, { private: true }];
  const { library, chats } = await libraryOf(heads);
  const state = async () =>
    (await chats()).map((chat) => [
      [...(chat.tags ?? [])].sort(),
      chat.project ?? '',
      [chat.pinned, chat.archived, chat.private].map(Boolean),
      chat.updated,
    ]);
  const change = fc.oneof(
    fc.record({ tag: fc.constantFrom('a', 'B', '数'), on: fc.boolean() }),
    fc.record({ project: fc.constantFrom('', 'p', 'q') }),
    fc.record({ mark: fc.constantFrom('pinned', 'archived', 'private'), on: fc.boolean() }),
  );
  const before = await state();
  await fc.assert(
    fc.asyncProperty(fc.subarray([0, 1, 2, 3].map(idOf)), change, async (ids, change) => {
      const { undo } = await organiseChats(library, [{ ids, change }]);
      expect(JSON.stringify(await state()) !== JSON.stringify(before)).toBe(undo.length > 0);
      expect((await organiseChats(library, [{ ids, change }])).undo).toEqual([]);
      await organiseChats(library, undo);
      expect(await state()).toEqual(before);
    }),
    { seed: 3, numRuns: 40 },
  );
});

test('a damaged file among many is reported and left alone, and the others change', async () => {
  const { library, listed } = await libraryOf(Array(150).fill({}));
  writeFileSync(join(library.root, 'chats/70.json'), '{');
  const ids = listIds(library.index, {}, 0);
  const { failures } = await organiseChats(library, [{ ids, change: { tag: 'x', on: true } }]);
  expect(failures).toHaveLength(1);
  expect(listed({ tag: 'x' })).toHaveLength(149);
  expect(await deleteChats(library, ids)).toHaveLength(149);
});

test('the cap takes the oldest, and never a pinned or restored chat', async () => {
  const { index } = await libraryOf([{ pinned: true }, {}, { archived: true }, {}, {}, {}]);
  expect(idsOverCap(index, 2, [])).toEqual([3, 2, 1].map(idOf));
  expect(idsOverCap(index, 2, [idOf(2)])).toEqual([3, 1].map(idOf));
  expect(idsOverCap(index, 5, [])).toEqual([]);
});

test('erasers get what is erased, and one that fails leaves the Trash for another try', async () => {
  const { library } = await libraryOf([{}, {}, {}]);
  await deleteChats(library, [idOf(0), idOf(2)]);
  await expect(emptyTrash(library, [() => Promise.reject(new Error('Disk full'))])).rejects.toThrow('full');
  const erased = [];
  await emptyTrash(library, [(_, chats) => void erased.push(...chats.map(({ title }) => title))]);
  expect(erased.sort()).toEqual(['0', '2']);
});
