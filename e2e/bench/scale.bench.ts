// Ten times the data should cost about ten times the time, and a change to one chat about the same.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import type { User } from '../support/user';
import { callFrom } from './frames';
import { adoptNewHome, chatsOf, MEDIUM, writeExport } from './libraries';
import { medians, timed, timeOf } from './measure';
import { againstATenth, FLAT, LINEAR } from './report';

/** The text is full of example keys, at which a first sync stops. Both halves are timed. */
async function firstSync(user: User, remote: string): Promise<void> {
  if ((await user.run(['sync', '--remote', remote])).code !== 0) await user.json('sync', '--allow', 'all');
}

async function timeErasing(user: User, ids: string[]): Promise<number> {
  const { app, page } = await user.launch();
  // One at a time, since the first erasing takes the words of all that is in the Trash out of the index.
  const erase = (id: string): Promise<number> =>
    callFrom(page, 'trash.add', { ids: [id] }).then(() =>
      timed(() => callFrom(page, 'trash.erase', { ids: [id] })),
    );
  const [time] = await medians(ids, [erase]);
  await app.close();
  return time;
}

async function timeSyncingAChange(user: User, id: string): Promise<number> {
  await user.json('undo', id);
  return timed(async () => expect((await user.json('sync')).sent).toBeGreaterThan(0));
}

test('ten times the data', ({ user }) =>
  againstATenth(MEDIUM, 'messages', async (messages) => {
    const home = adoptNewHome(user, `home ${messages}`);
    const remote = join(user.folder, `remote ${messages}.git`);
    execFileSync('git', ['init', '--bare', '--quiet', remote], { env: user.env });
    const importing = await timeOf(user, 'import', writeExport(user, 'export.json', chatsOf(messages)));
    rmSync(join(home, 'cache'), { recursive: true });
    const indexing = await timeOf(user, 'list', '--limit', '1');
    const ids: string[] = (await user.json('list', '--limit', '6')).map(({ id }) => id);
    return {
      Import: [importing, LINEAR],
      'Re-index': [indexing, LINEAR],
      Export: [await timeOf(user, 'export', '--out', join(user.folder, `export ${messages}`)), LINEAR],
      'Erase one chat': [await timeErasing(user, ids.slice(3)), FLAT],
      'First sync': [await timed(() => firstSync(user, remote)), LINEAR],
      'Sync one change': [(await medians(ids.slice(0, 3), [(id) => timeSyncingAChange(user, id)]))[0], FLAT],
    };
  }));
