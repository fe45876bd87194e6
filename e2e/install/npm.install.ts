import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '../support/fixtures';
import { checkout, type User } from '../support/user';
import { importsAndSearches, opensTheWindow, run, servesOtherAgents } from './support';

test.beforeEach(({ user }) => {
  Object.assign(user.env, JSON.parse(process.env.BACKSCROLL_DOWNLOAD_SETTINGS ?? '{}'));
});

const npm = (user: User, ...args: string[]) =>
  run(user, 'npm', [...args, '--global', '--prefix', join(user.folder, 'my programs')]);
const backscroll = (user: User) => join(user.folder, 'my programs/bin/backscroll');

test('a tarball installs the command, and an upgrade that removes Electron breaks no agent', async ({
  user,
}) => {
  const packed = run(user, 'npm', ['pack', '--json', '--pack-destination', user.folder], checkout);
  const tarball = `./${JSON.parse(packed)[0].filename}`;
  npm(user, 'install', tarball);
  const engines = join(user.folder, 'my programs/lib/node_modules/backscroll/node_modules/@node-llama-cpp');
  expect(readdirSync(engines).join()).not.toContain('cuda');
  importsAndSearches(user, backscroll(user));
  await opensTheWindow(user, backscroll(user));
  run(user, backscroll(user), ['capture', 'enable', 'claude-code']);

  npm(user, 'uninstall', 'backscroll');
  npm(user, 'install', tarball);
  await servesOtherAgents(user);
});

test('a git URL installs the command, as last committed', async ({ user }) => {
  npm(user, 'install', '--install-links', `git+${pathToFileURL(join(checkout, '.git'))}`);
  importsAndSearches(user, backscroll(user));
  await opensTheWindow(user, backscroll(user));
});
