import { expect, test, vi } from 'vitest';
import { loadRows, selectRange, showView, toggleSelected, useList } from './list-state';
import { shownAtOnce } from './under-way';
import { offerUndo, undoLatest } from './undo';

const main = vi.hoisted(() => {
  const answers = {};
  const call = async (name, input) => ({ value: await answers[name]?.(input) });
  vi.stubGlobal('window', { backscroll: { call, listen() {} } });
  return answers;
});
vi.mock('./layout', () => ({}));
vi.mock('./open-chat', () => ({}));

const selected = () => [...useList.getState().selected];

test('a chat that has left the list is deselected, and what was chosen meanwhile stays', async () => {
  showView({ project: 'Home' });
  for (const id of ['moved', 'kept']) toggleSelected(id);
  main['list.missing'] = () => {
    toggleSelected('clicked');
    return ['moved'];
  };
  await loadRows(useList.getState().view, 0, 10);
  expect(selected()).toEqual(['kept', 'clicked']);
});

test('a late answer about another view deselects nothing', async () => {
  showView({ project: 'Home' });
  toggleSelected('a');
  main['list.missing'] = () => {
    showView({});
    toggleSelected('a');
    return ['a'];
  };
  await loadRows(useList.getState().view, 0, 10);
  expect(selected()).toEqual(['a']);
});

test('a range that is still being fetched outlasts a chat’s leaving', async () => {
  showView({});
  toggleSelected('moved');
  const range = Promise.withResolvers();
  main['list.ids'] = () => range.promise;
  main['list.missing'] = () => ['moved'];
  const selecting = selectRange(0);
  await loadRows(useList.getState().view, 0, 10);
  range.resolve(['a', 'b']);
  await selecting;
  expect(selected()).toEqual(['a', 'b']);
});

const many = Array.from({ length: 100 }, (_, n) => String(n));

test('chats that are being archived leave a list that has come back from the archive', async () => {
  main['chats.summary'] = () => ({ projects: [] });
  main['list.page'] = ({ view }) => view.without;
  showView({ archived: undefined });
  const load = () => loadRows(useList.getState().view, 0, 10);
  expect(await shownAtOnce(many, { mark: 'archived', on: true }, load)).toEqual(many);
});

test.each([
  ['succeeds', ['this']],
  ['changes nothing', []],
])('undo during a change that %s leaves the one before alone', async (outcome, expected) => {
  main['chats.summary'] = () => ({ projects: [] });
  const undone = [];
  offerUndo('Earlier', async () => undone.push('earlier'));
  let undoing: Promise<void>;
  await shownAtOnce(many, undefined, async () => {
    undoing = undoLatest();
  });
  if (outcome === 'succeeds') offerUndo('This', async () => undone.push('this'));
  await undoing;
  expect(undone).toEqual(expected);
});
