import { expect, test } from 'vitest';
import { readPrompts } from '../../features/prompts/history';
import { historyOf } from '../../store/test-support';
import { folderLibrary } from './test-support';

const history = `
# 2026-04-05 06:07:08.000009
+First line
++1 on the second

# 2026-04-05 06:08:00.100000
+/save Notes

# 2026-04-05 06:09:00
+/etc/hosts is what?
`;

test('typed prompts join the history once, without YAICLI’s commands', async () => {
  const { importing, library } = await folderLibrary();
  expect(await importing(history, '.yaicli_history')).toMatchObject({ failed: [], others: { prompt: 2 } });
  const resaved = history.replaceAll('\n', '\r').replace('000009', '000009  ');
  expect(await importing(resaved, 'copy.txt')).toMatchObject({ added: 0, failed: [] });
  expect((await readPrompts(library.home)).map(({ text }) => text)).toEqual([
    'First line\n+1 on the second',
    '/etc/hosts is what?',
  ]);
});

test('another program’s history in a folder is left alone', async () => {
  const { importFolder, library } = await folderLibrary();
  await importFolder('project', { '.pgcli_history': history });
  expect(await readPrompts(library.home)).toEqual([]);
});

test('a chat is dated and titled by what its generation records, and tool output is no chat', async () => {
  const { importFolder, chats } = await folderLibrary();
  const local = (time) => new Date(time).toISOString();
  await importFolder('sessions', {
    '20250405-060708-title-a-title-b.json': { title: '', history: historyOf('Oldest') },
    '20260909-090909-title-New.json': {
      title: 'New',
      created_at: '2026-09-01T08:00:00.123456',
      date: '2026-09-09T09:09:00',
      cwd: '/home/ana/boat',
      history: historyOf('Newest'),
    },
    'tool-outputs/1/read.json': { title: 'Printed', history: historyOf('By a tool') },
  });
  expect(await chats()).toMatchObject([
    {
      title: 'New',
      project: 'boat',
      date: '2026-09-01T08:00:00.123456',
      updated: local('2026-09-09T09:09:09'),
    },
    { title: 'a-title-b', date: local('2025-04-05T06:07:08') },
  ]);
});
