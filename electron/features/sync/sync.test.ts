import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { saveAttachment } from '../../store/library/attachments';
import { emptyTrash } from '../../store/library/erase';
import { addLogEntries } from '../../store/privacy/daily-log';
import { historyOf } from '../../store/test-support';
import { deleteChats, restoreChats, trashedIds } from '../../store/trash/trash';
import { SyncLedger } from './ledger';
import { Repository } from './repository';
import { gitFolder } from './settings';
import { sync } from './sync';
import { git, machine, scratchFolder, twoMachines } from './test-support';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

async function attach({ library, say }, id, text) {
  const file = await saveAttachment(library, id, 'a.txt', Buffer.from(text));
  await say(id, 'See this', { attachments: [{ name: 'a.txt', media_type: 'text/plain', file }] });
  return `attachments/${id}/${file}`;
}

test('a chat continued on both machines keeps both sides as branches, with its attachments', async () => {
  const { a, b, inTurn } = await twoMachines();
  const id = await a.start('Herbs', 'Basil?');
  await inTurn(a, b);
  const path = await attach(a, id, 'Sun');
  await b.say(id, 'And mint?');
  await inTurn(a, b, a);
  const [chat] = await a.chats();
  expect(await b.chats()).toEqual([chat]);
  const below = chat.messages.filter(({ parent }) => parent === chat.messages[0].id);
  expect(below.map(({ content }) => content).sort()).toEqual(['And mint?', 'See this']);
  expect(b.read(path)).toBe('Sun');
});

test('only what changed is read and sent', async () => {
  const { a, b, inTurn } = await twoMachines();
  const ids = [];
  for (let n = 0; n < 70; n++) ids.push(await a.start(`Chat ${n}`, 'Hello'));
  a.put('memory/MEMORY.md', 'Tea\n');
  await deleteChats(a.library, [ids[1]]);
  await inTurn(a, b);
  const [read, add] = [vi.spyOn(Repository.prototype, 'read'), vi.spyOn(Repository.prototype, 'add')];
  expect([await a.sync(), await b.sync()]).toMatchObject(Array(2).fill({ received: 0, sent: 0 }));
  expect(read).not.toHaveBeenCalled();
  await a.say(ids[0], 'More');
  expect([await a.sync(), await b.sync()]).toMatchObject([{ sent: 1 }, { received: 1, sent: 0 }]);
  expect([read.mock.calls.length, add.mock.calls.length]).toEqual([4, 1]);
});

test('notes and events keep both sides’ lines, and a skill both versions', async () => {
  const { a, b, inTurn } = await twoMachines();
  a.put('memory/MEMORY.md', '# Me\n- Lives in Leeds\n- Likes tea\n- Has a cat\n');
  a.put('memory/projects/old.md', 'Done\n');
  await inTurn(a, b);
  a.put('memory/MEMORY.md', '# Me\n- Lives in York\n- Likes tea\n- Has a cat\n');
  b.put('memory/MEMORY.md', '# Me\n- Lives in Leeds\n- Likes tea\n- Runs\n');
  rmSync(join(a.library.root, 'memory/projects/old.md'));
  [a, b].forEach((each, n) => {
    each.put('memory/events.jsonl', `{"n":${n}}\n`);
    each.put('skills/é "x"/SKILL.md', `Version ${n}`);
  });
  await inTurn(a, b, a);
  for (const each of [a, b]) {
    expect(each.read('memory/MEMORY.md')).toBe('# Me\n- Lives in York\n- Likes tea\n- Runs\n');
    expect(each.read('memory/events.jsonl')).toBe('{"n":0}\n{"n":1}\n');
    expect(each.read('memory/projects/old.md')).toBeUndefined();
    const names = readdirSync(join(each.library.root, 'skills/é "x"'));
    expect(names.map((name) => each.read(`skills/é "x"/${name}`)).sort()).toEqual(['Version 0', 'Version 1']);
  }
});

describe('deleting', () => {
  test('travels, and a restore travels back, even past an erasing that it had not seen', async () => {
    const { a, b, inTurn, remoteFiles } = await twoMachines();
    const id = await a.start('Herbs', 'Basil?');
    const path = await attach(a, id, 'Sun');
    await inTurn(a, b);
    await deleteChats(a.library, [id]);
    await inTurn(a, b, a);
    expect([a.rows(), b.rows(), trashedIds(b.library)]).toEqual([[], [], [id]]);
    expect(remoteFiles()).toEqual([`deleted/${id}.json`, 'library.json']);
    await emptyTrash(a.library);
    await restoreChats(b.library, [id]);
    await inTurn(a, b, a);
    expect([await a.texts(id), a.read(path), b.rows().length]).toEqual([['Basil?', 'See this'], 'Sun', 1]);
  });

  test('takes the chat’s words, and a model’s notes on it, out of every machine’s copy of git', async () => {
    const { a, b, inTurn, remote } = await twoMachines();
    const stored = ({ library }) =>
      git(gitFolder(library.home), 'cat-file', '--batch-all-objects', '--batch');
    const [id, kept] = [await a.start('Herbs', 'Tarragon?'), await a.start('Kept', 'Mint?')];
    await attach(a, id, 'Chervil');
    await addLogEntries(a.library, { chat: id, provider: 'p', texts: ['Grows lovage.'] });
    await inTurn(a, b);
    await deleteChats(a.library, [id]);
    await inTurn(a, b);
    expect(stored(b).match(/Tarragon|lovage/g)).toEqual(['lovage']);
    await emptyTrash(a.library);
    const newcomer = await machine(remote);
    await inTurn(a, b, newcomer);
    for (const each of [a, b, newcomer]) expect(stored(each)).not.toMatch(/Tarragon|Chervil|lovage/);

    await b.say(kept, 'More');
    await inTurn(b, a);
    expect(await a.texts(kept)).toEqual(['Mint?', 'More']);
    git(remote, 'update-ref', 'refs/heads/main', 'main~3');
    await inTurn(a, b);
    git(remote, 'update-ref', '-d', 'refs/heads/main');
    await inTurn(a, newcomer);
    expect([await newcomer.texts(kept), newcomer.rows().length]).toEqual([['Mint?', 'More'], 1]);
  });

  test.each(['ab', 'ba'])('gives way to a message that it never saw (%s)', async (order) => {
    const { a, b, inTurn } = await twoMachines();
    const id = await a.start('Herbs', 'Basil?');
    await inTurn(a, b);
    await a.say(id, 'Only here');
    await deleteChats(a.library, [id]);
    await b.say(id, 'Mint?');
    await inTurn(...(order === 'ab' ? [a, b, a, b] : [b, a, b]));
    for (const each of [a, b]) {
      expect((await each.texts(id)).sort()).toEqual(['Basil?', 'Mint?', 'Only here']);
      expect([trashedIds(each.library), each.read(`deleted/${id}.json`)]).toEqual([[], undefined]);
    }
  });

  test('an undone import stays undone, but a file that merely vanished comes back', async () => {
    const { a, b, inTurn } = await twoMachines();
    const [undone, lost] = [await a.start('Undone', 'x'), await a.start('Lost', 'y')];
    await inTurn(a, b);
    await deleteChats(a.library, [undone], { import_again: true });
    rmSync(join(a.library.root, a.library.index.pathsOf(lost)[0]));
    await inTurn(a, b);
    for (const each of [a, b]) expect(each.rows().map(({ title }) => title)).toEqual(['Lost']);
  });

  test('an emptied remote or a fresh library deletes nothing', async () => {
    const { a, remote, remoteFiles } = await twoMachines();
    await a.start('Herbs', 'Basil?');
    a.put('memory/MEMORY.md', 'Tea\n');
    await a.sync();
    const files = remoteFiles();
    git(remote, 'update-ref', '-d', 'refs/heads/main');
    await a.sync();
    rmSync(a.library.root, { recursive: true });
    a.put('library.json', { format: 1 });
    await a.sync();
    expect([remoteFiles(), a.rows().length, a.read('memory/MEMORY.md')]).toEqual([files, 1, 'Tea\n']);
  });
});

describe('a remote changed by hand', () => {
  test('has its chats found by id, and its unreadable files left as they are', async () => {
    const { a, b, byHand, remote, remoteFiles } = await twoMachines();
    const [moved, newer] = [await a.start('Moved', 'x'), await a.start('Newer', 'y')];
    await a.sync();
    const pathOf = (id) => remoteFiles().find((path) => path.includes(id));
    const [newerPath, future] = [pathOf(newer), JSON.stringify({ format: 2, id: newer, history: [] })];
    byHand((clone) => {
      renameSync(join(clone, pathOf(moved)), join(clone, 'chats/renamed.json'));
      writeFileSync(join(clone, newerPath), future);
      writeFileSync(join(clone, 'chats/yaicli.json'), JSON.stringify({ history: historyOf('Plain') }));
    });
    await a.say(moved, 'more');
    a.put('chats/broken.json', '{');
    expect((await sync(a.library)).failed.map(({ source }) => source)).toEqual([
      `${newerPath} on the remote`,
      'chats/broken.json',
    ]);
    await sync(b.library);
    expect(
      b
        .rows()
        .map(({ title }) => title)
        .sort(),
    ).toEqual(['Moved', 'Newer', 'Plain']);
    expect([await b.texts(moved), pathOf(moved)]).toEqual([['x', 'more'], undefined]);
    expect([git(remote, 'show', `main:${newerPath}`), a.read('chats/broken.json')]).toEqual([future, '{']);
  });

  test('cannot reach outside the library by link, path or id', async () => {
    const { a, b, byHand } = await twoMachines();
    const outside = scratchFolder();
    a.put('skills/linked/SKILL.md', 'x');
    await a.sync();
    byHand((clone) => {
      symlinkSync(outside, join(clone, 'memory'));
      for (const name of ['.hidden', '..\\..\\up', '../sync.json'])
        writeFileSync(join(clone, 'skills', name), '{}');
      mkdirSync(join(clone, 'chats'));
      const history = [
        { role: 'user', content: 'x', attachments: [{ name: '', media_type: '', file: '../../sync.json' }] },
      ];
      writeFileSync(join(clone, 'chats/x.json'), JSON.stringify({ id: '../../x', agent: '../..', history }));
    });
    mkdirSync(join(b.library.root, 'skills'));
    symlinkSync(outside, join(b.library.root, 'skills/linked'));
    expect((await sync(b.library)).failed.map(({ source }) => source)).toEqual(['skills/linked/SKILL.md']);
    expect(readdirSync(outside)).toEqual([]);
    expect(readdirSync(b.library.root).sort()).toEqual(['chats', 'library.json', 'skills']);
    expect([readdirSync(join(b.library.root, 'skills')), b.rows().length]).toEqual([['linked'], 1]);
  });
});

describe('interruptions', () => {
  test('another machine pushing first only costs another round, and saves never wait for the network', async () => {
    const { a, b } = await twoMachines();
    await a.start('From A', 'x');
    await b.start('From B', 'y');
    const { push } = Repository.prototype;
    vi.spyOn(Repository.prototype, 'push').mockImplementationOnce(async function (...args) {
      await a.start('Meanwhile', 'z');
      await b.sync();
      return push.apply(this, args);
    });
    await a.sync();
    await b.sync();
    expect([a.rows().length, b.rows().length]).toEqual([3, 3]);
  });

  test('a push that arrived unheard is remembered, and git’s stale locks are cleared', async () => {
    const { a, b, inTurn } = await twoMachines();
    const id = await a.start('Herbs', 'x');
    await inTurn(a, b);
    await deleteChats(a.library, [id]);
    vi.spyOn(SyncLedger.prototype, 'confirm').mockImplementationOnce(() => {
      throw new Error('Killed');
    });
    vi.spyOn(Repository.prototype, 'push').mockImplementationOnce(async function (remote, commit) {
      git(this.folder, 'push', remote, `${commit}:refs/heads/main`);
      vi.spyOn(Repository.prototype, 'fetch').mockRejectedValueOnce(new Error('Killed'));
    });
    expect((await sync(a.library)).error).toBe('Killed');
    for (const name of ['refs/remotes/main', 'refs/outgoing', 'packed-refs'])
      a.write(`state/sync/git/${name}.lock`, '');
    await b.sync();
    await restoreChats(b.library, [id]);
    await a.start('Another', 'y');
    await inTurn(b, a);
    expect(a.rows().length).toBe(2);
  });
});

test('the user’s hooks, signing, line endings and missing identity change nothing', async () => {
  const { a, b, inTurn } = await twoMachines();
  for (const hook of ['pre-commit', 'pre-push', 'reference-transaction'])
    chmodSync(a.write(`hooks/${hook}`, '#!/bin/sh\nexit 1\n'), 0o755);
  const config = `[core]\nhooksPath=${join(a.folder, 'hooks')}\nautocrlf=true\n[user]\nuseConfigOnly=true
[commit]\ngpgSign=true\n[push]\ngpgSign=true\n[gpg]\nprogram=false\n[safe]\nbareRepository=explicit\n`;
  vi.stubEnv('GIT_CONFIG_GLOBAL', a.write('gitconfig', config));
  vi.stubEnv('GIT_OBJECT_DIRECTORY', join(a.folder, 'another-repository'));
  a.put('memory/MEMORY.md', 'One\r\nTwo\n');
  await inTurn(a, b);
  expect(b.read('memory/MEMORY.md')).toBe('One\r\nTwo\n');
});
