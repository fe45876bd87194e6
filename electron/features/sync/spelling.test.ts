// Names that differ only in case, which are one file on macOS and Windows. The remote is a map, so that these
// also run under Wine, which has no git.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchLibrary } from '../../store/test-support';
import { SyncLedger } from './ledger';
import { Outgoing } from './outgoing';
import { pullFiles } from './pull-files';
import { blobId } from './repository';

async function computer() {
  const { library, folder, write } = await scratchLibrary();
  const [blobs, tree] = [new Map(), new Map()];
  const git = { read: async (id) => blobs.get(id), add: async (bytes) => blobs.set(blobId(bytes), bytes) };
  const ledger = await SyncLedger.open(folder, 'pairing', git);
  return {
    write,
    path: (path) => join(library.root, path),
    tree,
    remote: () => [...tree].flatMap(([path, id]) => (path.includes('/') ? `${path}: ${blobs.get(id)}` : [])),
    put(path, text) {
      git.add(Buffer.from(text));
      tree.set(path, blobId(Buffer.from(text)));
    },
    async sync() {
      const round = { library, git, ledger, tree, result: { received: 0, secrets: [], failed: [] } };
      await pullFiles(round);
      const outgoing = new Outgoing(round, new Set());
      await outgoing.gather();
      for (const [path, id] of outgoing.changes) id ? tree.set(path, id) : tree.delete(path);
      return round.result.failed.map(({ source }) => source);
    },
  };
}

test('two files on the remote never overwrite or remove each other', async () => {
  const { put, sync, remote, tree, path } = await computer();
  put('prompts/Todo.md', 'one');
  put('prompts/todo.md', 'two');
  expect(await sync()).toEqual(process.platform === 'linux' ? [] : ['prompts/todo.md']);
  expect(remote()).toEqual(['prompts/Todo.md: one', 'prompts/todo.md: two']);
  tree.delete('prompts/Todo.md');
  expect(await sync()).toEqual([]);
  expect([remote(), readFileSync(path('prompts/todo.md'), 'utf8')]).toEqual([
    ['prompts/todo.md: two'],
    'two',
  ]);
});

test('a file that is renamed on either side is on the remote once', async () => {
  const { put, sync, remote, tree, path, write } = await computer();
  put('skills/prune/SKILL.md', 'one');
  await sync();
  tree.delete('skills/prune/SKILL.md');
  put('skills/Prune/SKILL.md', 'one');
  await sync();
  expect(remote()).toEqual(['skills/Prune/SKILL.md: one']);

  renameSync(path('skills/Prune/SKILL.md'), path('skills/Prune/skill.md'));
  write('library/skills/Prune/skill.md', 'two');
  await sync();
  expect(remote().map((line) => line.toLowerCase())).toEqual(['skills/prune/skill.md: two']);
});
