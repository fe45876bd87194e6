import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { json, text } from 'node:stream/consumers';
import { expect, test } from './support/fixtures';
import { bin } from './support/user';

test('every failure is reported to a reader that is slow, such as a pager', async ({ user }) => {
  test.skip(process.platform !== 'linux', 'Elsewhere a command line cannot be so long.');
  const paths = Array.from({ length: 3000 }, (_, number) => `${number}`.padEnd(200, 'x'));
  const { stdout, stderr } = spawn(process.execPath, [bin, 'import', '--json', ...paths], {
    env: user.env,
  });
  // The result follows the failures, which have filled their pipe by then.
  await once(stdout, 'readable');
  const [result, warnings] = await Promise.all([json(stdout), text(stderr)]);
  expect(result).toHaveProperty('failed.length', paths.length);
  expect(warnings.match(/no such file/g)).toHaveLength(paths.length);
});
