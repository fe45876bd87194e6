import { expect, test, vi } from 'vitest';
import { loadRows, selectRange, showView, toggleSelected, useList } from './list-state';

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
