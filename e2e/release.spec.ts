// Needs a built checkout of the first release, named by BACKSCROLL_TEST_RELEASE. See docs/safety.md.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative, resolve } from 'node:path';
import { sortBy } from 'es-toolkit';
import { claude, jsonl } from '../electron/formats/agents/test-support';
import { chatgptConversation } from '../electron/formats/test-support';
import { expect, test } from './support/fixtures';
import { checkout, User } from './support/user';

const RELEASE = process.env.BACKSCROLL_TEST_RELEASE ?? '';
test.skip(!RELEASE, 'BACKSCROLL_TEST_RELEASE names no build of the first release.');
test.slow();

/** One version's `backscroll` command, on one user's computer. */
const commandOf =
  (version: string, { env, folder }: User) =>
  (...args: string[]) =>
    JSON.parse(
      execFileSync(
        createRequire(import.meta.url)('electron'),
        [resolve(version, 'build/backscroll.js'), ...args, '--json'],
        { env: { ...env, ELECTRON_RUN_AS_NODE: '1' }, cwd: folder, encoding: 'utf8', stdio: 'pipe' },
      ),
    );

const filesOf = (user: User, folder = '') =>
  Object.fromEntries(
    user
      .filesUnder(join(user.library, folder))
      .map((path) => [relative(user.library, path), readFileSync(path, 'utf8')]),
  );
const chatsOf = (user: User) =>
  sortBy(
    Object.values(filesOf(user, 'chats')).map((text) => JSON.parse(text)),
    ['id'],
  );
const titles = (rows: { title: string }[]) => rows.map(({ title }) => title).sort();
const said = (user: User, title: string, ...texts: string[]) =>
  user.write('export.json', [chatgptConversation(title, title, texts)]);

const SESSION = [
  claude.user('Fix the till'),
  ...claude.did('Bash', { command: 'npm run db:reset' }, 'zebrafish dropped'),
  claude.reply('Fixed.'),
];

/** Fills a library with the release, and returns its chats' ids by their titles. */
function useRelease(user: User) {
  const old = commandOf(RELEASE, user);
  const history = [
    { role: 'user', content: 'Is quince safe?' },
    { role: 'assistant', content: 'Cooked. 梨' },
  ];
  user.write('in/own.json', { title: 'Diary', project: 'My Health', tags: ['fruit'], history });
  user.write('in/session.jsonl', jsonl(...SESSION));
  user.write(
    'in/conversations.json',
    ['Pears', 'Binned'].map((title) => chatgptConversation(title, title, [`${title}?`, 'Hardy.'])),
  );
  expect(old('import', 'in')).toMatchObject({ added: 4, failed: [] });
  const ids = Object.fromEntries(old('list').map(({ title, id }) => [title, id]));
  old('delete', ids.Binned);
  const promotion = ['memory', 'promote', ids.Diary, '--to', 'project', '--project', 'My Health'];
  for (const more of [[], ['--apply']]) old(...promotion, '--summary', 'Avoids raw quince', ...more);
  const mark = { ts: new Date().toISOString(), project: 'My Health', private: true };
  user.write('backscroll/library/memory/private-projects.jsonl', jsonl(mark));
  return ids;
}

test('a library that the release wrote opens whole, and the release can open it again', ({ user }) => {
  const [old, now] = [commandOf(RELEASE, user), commandOf(checkout, user)];
  const ids = useRelease(user);
  const [files, rows] = [filesOf(user), old('list')];
  const { path: zip } = old('backup', '--out', 'zips');

  expect(now('list')).toMatchObject(rows);
  expect(now('search', 'quince').map(({ id }) => id)).toContain(ids.Diary);
  expect(now('project', 'list')).toContainEqual({ name: 'My Health', private: true, chats: 1 });
  expect(now('import', 'in')).toMatchObject({ added: 0, updated: 0, skipped: 1, failed: [] });
  expect(filesOf(user), 'reading changes nothing').toEqual(files);

  now('restore', ids.Binned);
  expect(now('import', 'in/session.jsonl', '--keep', 'details')).toMatchObject({ added: 0, updated: 1 });
  expect(titles(old('list'))).toEqual(Object.keys(ids).sort());

  const elsewhere = new User();
  expect(commandOf(checkout, elsewhere)('import', zip)).toMatchObject({ added: 3, failed: [] });
  expect(filesOf(elsewhere, 'memory/projects')).toEqual(filesOf(user, 'memory/projects'));
  return elsewhere.leave();
});

test('nothing is lost in syncing with a computer that runs the release', ({ user }) => {
  const other = new User();
  const [old, now] = [commandOf(RELEASE, other), commandOf(checkout, user)];
  const remote = join(user.folder, 'remote.git');
  execFileSync('git', ['init', '--quiet', '--bare', remote], { env: user.env });
  function sync(...computers: (typeof old)[]) {
    for (const each of computers)
      expect(each('sync', '--remote', remote)).toMatchObject({ failed: [], secrets: [] });
    expect(chatsOf(other)).toEqual(chatsOf(user));
    expect(filesOf(other, 'memory')).toEqual(filesOf(user, 'memory'));
  }
  const ids = useRelease(other);
  const till = ids['Fix the till'];
  sync(old, now);

  // What the release does not know of: actions, a project's record, and a saved prompt.
  now('import', user.write('session.jsonl', jsonl(...SESSION)), '--keep', 'details');
  now('project', 'rename', 'My Health', 'Wellbeing');
  user.write('backscroll/library/prompts/terse.md', 'Few words.');
  now('import', said(user, 'Pears', 'Pears?', 'Hardy.', 'Asked here'));
  old('import', said(other, 'Pears', 'Pears?', 'Hardy.', 'Asked there'));
  old(
    'import',
    other.write('late.json', {
      title: 'Late',
      project: 'My Health',
      history: [{ role: 'user', content: 'Medlar?' }],
    }),
  );
  sync(now, old, now, old);
  expect(JSON.stringify(now('show', ids.Pears))).toMatch(/Asked here.*Asked there|Asked there.*Asked here/);
  expect(now('project', 'list')).toContainEqual({ name: 'Wellbeing', private: true, chats: 2 });
  expect(filesOf(user, 'memory')[join('memory/projects/wellbeing.md')]).toContain('Avoids raw quince');
  expect(JSON.stringify(old('brief', '--project', 'Wellbeing'))).not.toMatch(/quince|Diary|Late/);

  // The release rewrites a chat that holds actions, and deletes and restores others.
  old('undo', till);
  old('delete', ids.Pears);
  old('restore', ids.Binned);
  sync(old, now, old);
  expect(titles(now('list'))).toEqual(['Binned', 'Diary', 'Fix the till', 'Late']);
  expect(now('show', till).history).toMatchObject([
    { excluded: true },
    { actions: [expect.objectContaining({ output: 'zebrafish dropped' })] },
  ]);
  now('restore', ids.Pears);
  sync(now, old);
  expect(Object.values(filesOf(user, 'prompts'))).toEqual(['Few words.']);
  expect([now('sync').sent, old('sync').sent], 'both have settled').toEqual([0, 0]);
  return other.leave();
});
