// Ten times the data should cost about ten times the time.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '../support/fixtures';
import type { User } from '../support/user';
import { adoptNewHome, chatsOf, MEDIUM, writeExport } from './libraries';
import { count, timed, timeOf } from './measure';
import { compare } from './report';

/** Documentation is full of example keys, at which a first sync stops. Both halves are timed. */
async function firstSync(user: User, remote: string): Promise<void> {
  if ((await user.run(['sync', '--remote', remote])).code !== 0) await user.json('sync', '--allow', 'all');
}

async function timesAt(user: User, messages: number): Promise<Record<string, number>> {
  const home = adoptNewHome(user, `home ${messages}`);
  const remote = join(user.folder, `remote ${messages}.git`);
  execFileSync('git', ['init', '--bare', '--quiet', remote], { env: user.env });
  const importing = await timeOf(user, 'import', writeExport(user, 'export.json', chatsOf(messages)));
  rmSync(join(home, 'cache'), { recursive: true });
  return {
    Import: importing,
    'Re-index': await timeOf(user, 'list', '--limit', '1'),
    Export: await timeOf(user, 'export', '--out', join(user.folder, `export ${messages}`)),
    'First sync of': await timed(() => firstSync(user, remote)),
  };
}

test('ten times the data', async ({ user }) => {
  const less = await timesAt(user, MEDIUM / 10);
  for (const [work, time] of Object.entries(await timesAt(user, MEDIUM)))
    compare(`${work} ${count(MEDIUM)} messages`, time, 'ms', ['a tenth', less[work]], { atMost: 12 });
});
