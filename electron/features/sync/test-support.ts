import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { newChat } from '../../store/chats/new-chat';
import { createChat, editChat, readChat } from '../../store/library/save';
import { scratchLibrary } from '../../store/test-support';
import { randomId } from '../../system/hash';
import { backUp } from '../backup/backup';
import { importPaths } from '../import/import-paths';
import { setRemote, sync } from './sync';

export const git = (folder, ...args) =>
  execFileSync('git', ['-C', folder, '-c', 'user.name=T', '-c', 'user.email=t@localhost', ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  });

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'backscroll-remote-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export async function machine(remote) {
  const scratch = await scratchLibrary();
  const { library } = scratch;
  await setRemote(library, remote);
  const say = (id, content, fields = {}) =>
    editChat(library, id, [
      { type: 'prompt', message: { id: randomId(), role: 'user', content, ...fields } },
    ]);
  return {
    ...scratch,
    say,
    async start(title, ...texts) {
      const chat = newChat(title);
      await createChat(library, chat);
      for (const text of texts) await say(chat.id, text);
      return chat.id;
    },
    /** A sync that must go through. */
    async sync() {
      const result = await sync(library);
      expect([result.error, result.failed, result.secrets]).toEqual([undefined, [], []]);
      return result;
    },
    /** Returns a function that restores the backup, with all that was removed since. */
    async backUp() {
      const { path } = await backUp(library, scratchFolder());
      return async () =>
        expect((await importPaths(library, [path], { restoreDeleted: true })).report.failed).toEqual([]);
    },
    texts: async (id) => (await readChat(library, id)).messages.map(({ content }) => content),
    put: (path, content) => scratch.write(`library/${path}`, content),
    read: (path) =>
      existsSync(join(library.root, path)) ? readFileSync(join(library.root, path), 'utf8') : undefined,
  };
}

export async function twoMachines() {
  const remote = scratchFolder();
  git(remote, 'init', '--bare');
  const [a, b] = [await machine(remote), await machine(remote)];
  return {
    a,
    b,
    remote,
    async inTurn(...machines) {
      for (const each of machines) await each.sync();
    },
    remoteFiles: () => git(remote, 'ls-tree', '-r', '--name-only', 'main').trim().split('\n'),
    /** Every object that was ever pushed. */
    everythingPushed: () => git(remote, 'cat-file', '--batch-all-objects', '--batch'),
    /** Changes the remote as someone with a clone would. */
    byHand(change) {
      const clone = scratchFolder();
      git(clone, 'clone', remote, '.');
      change(clone);
      git(clone, 'add', '-A');
      git(clone, 'commit', '-m', 'By hand');
      git(clone, 'push');
    },
  };
}
