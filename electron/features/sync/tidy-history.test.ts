import { createCipheriv } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { range, sum } from 'es-toolkit';
import { expect, test } from 'vitest';
import { gitFolder } from './settings';
import { sync } from './sync';
import { git, twoMachines } from './test-support';

const ROUNDS = 7;
/** To git a large file is as a long chat, and this one is neither indexed nor searched for secrets. */
const LARGE = 'skills/maps/map.bin';

const noise = (megabytes) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(megabytes * 1e6));

const megabytesIn = (folder) =>
  sum(readdirSync(folder, { recursive: true }).map((path) => statSync(join(folder, path)).size)) / 1e6;

test('small changes to a large file do not pile up, here, there or in a remote’s folder', async () => {
  const { a, b, remote, inTurn } = await twoMachines();
  for (const round of range(ROUNDS)) {
    a.put(LARGE, Buffer.concat([noise(1), Buffer.from(`${round}`)]));
    await inTurn(a, b);
    const folders = [gitFolder(a.library.home), gitFolder(b.library.home), remote];
    expect(Math.max(...folders.map(megabytesIn))).toBeLessThan(4);
  }
  expect(b.read(LARGE).at(-1)).toBe(`${ROUNDS - 1}`);
  expect(Number(git(remote, 'rev-list', '--count', 'main'))).toBe(ROUNDS);
});

test('the version last merged outlasts the tidying, until its file can be merged', async () => {
  const { a, b, inTurn } = await twoMachines();
  a.put('memory/MEMORY.md', '- Tea\n- Cake\n');
  await inTurn(a, b);
  a.put('memory/MEMORY.md', '- Cake\n');
  a.put(LARGE, noise(3));
  await a.sync();
  b.put('memory/MEMORY.md', Buffer.from([0xff, 0xff, 0xff]));
  expect((await sync(b.library)).failed).toMatchObject([{ source: 'memory/MEMORY.md' }]);
  expect(git(gitFolder(b.library.home), 'rev-list', '--count', 'refs/remotes/main').trim()).toBe('1');
  b.put('memory/MEMORY.md', '- Tea\n- Cake\n- Jam\n');
  await b.sync();
  expect(b.read('memory/MEMORY.md')).toBe('- Cake\n- Jam\n');
});
