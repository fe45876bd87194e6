import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { reconcile } from '../store/library/reconcile';
import { followLibrary } from '../store/library/watch';
import { libraryOf } from './test-support';

test('memory notes are hits of their own kind, which a filter can choose or leave out', async () => {
  const { library, write, find, rows } = await libraryOf({ Chat: ['The beta'] });
  write('library/memory/MEMORY.md', '\ufeff# About me\r\n\r\n- Likes tea\r\n- Tests the beta\r\n');
  write('library/memory/daily/2026-12-24.md', 'The beta ships Friday');
  write('library/memory/projects/my-app.md', 'No beta here');
  write('library/memory/events.jsonl', '"beta"');
  await reconcile(library);
  const found = (query, filter) =>
    find(query, filter)
      .hits.map(({ note }) => note?.slice(7) ?? 'chat')
      .sort();

  expect(found('beta')).toEqual(['MEMORY.md', 'chat', 'daily/2026-12-24.md', 'projects/my-app.md']);
  expect(found('beta', { notes: 'none' })).toEqual(['chat']);
  expect(found('beta agent:memory')).toEqual(found('beta', { notes: 'only' }));
  expect(found('beta project:"My App"')).toEqual(['projects/my-app.md']);
  expect(found('beta', { privateProjects: ['My App'] })).toEqual([
    'MEMORY.md',
    'chat',
    'daily/2026-12-24.md',
  ]);
  expect(find('tea').hits).toMatchObject([{ title: 'About me', agent: 'memory', snippet: '- Likes tea' }]);
  expect(new Date(find('friday').hits[0].date).toDateString()).toBe('Thu Dec 24 2026');
  expect([rows().length, library.index.unreadableFiles()]).toEqual([1, []]);
});

test('the watcher follows notes as they come, change and go', async () => {
  const { library, write, find } = await libraryOf({});
  await new Promise((problem) => onTestFinished(followLibrary(library, { problem })));
  const path = write('library/memory/daily/2027-01-02.md', 'walrus');
  await expect.poll(() => find('walrus').total, { timeout: 10_000 }).toBe(1);
  write('library/memory/daily/2027-01-02.md', 'puffin');
  await expect.poll(() => [find('walrus').total, find('puffin').total], { timeout: 10_000 }).toEqual([0, 1]);
  rmSync(path);
  await expect.poll(() => find('puffin').total, { timeout: 10_000 }).toBe(0);
});

test('an empty library, chat or note can be searched, filled and emptied again', async () => {
  const { library, write, find } = await libraryOf({});
  expect([find('').total, find('walrus').total, find('walrus in May?').total]).toEqual([0, 0, 0]);
  for (const text of ['', 'walrus', '']) {
    write('library/memory/MEMORY.md', text);
    write('library/chats/a.json', { title: 'Bare', history: text ? [{ role: 'user', content: text }] : [] });
    write('library/chats/b.json', { title: 'Blank', history: [{ role: 'user', content: text }] });
    await reconcile(library);
    expect([find('').total, find('walrus').total]).toEqual([3, text ? 3 : 0]);
  }
});
