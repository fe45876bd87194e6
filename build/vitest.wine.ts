// What Wine lacks. A test is skipped at the moment that it asks for one of these, with the reason.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { beforeEach, type TestContext } from 'vitest';

let skip: TestContext['skip'];
beforeEach((context) => {
  skip = context.skip;
});

const NO_LINKS = 'Wine makes no symbolic links.';
fs.symlinkSync = () => skip(NO_LINKS);
fs.promises.symlink = () => skip(NO_LINKS);

for (const name of ['spawn', 'execFileSync'] as const) {
  const start = childProcess[name] as (...args: unknown[]) => never;
  childProcess[name] = (...args: unknown[]) =>
    args[0] === 'git' ? skip('Wine has no git.') : start(...args);
}
syncBuiltinESMExports();

// Wine 8 refuses the options for keeping a connection alive, and that would fail every `fetch`.
(process as unknown as { binding(name: string): { TCP: { prototype: Record<string, unknown> } } }).binding(
  'tcp_wrap',
).TCP.prototype.setKeepAlive = () => 0;
