import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claude, fakeKey, jsonl } from '../../formats/agents/test-support';
import { search } from '../../search/search';
import { placesOf } from '../../store/backups/backup-places';
import { BackupSet } from '../../store/backups/backup-set';
import { latestDays, listTurns } from '../../store/index/turns';
import { editChat } from '../../store/library/save';
import { scratchLibrary } from '../../store/test-support';
import { deleteChats, restoreChats } from '../../store/trash/trash';
import { trimWork } from '../../store/work/trim-work';
import { backUpNow } from '../backup/daily';
import { exportChats } from '../export/export-chats';
import { importPaths } from '../import/import-paths';
import { readChatPage, readInput } from '../past-chats/read-chat';
import { searchHistory } from '../past-chats/search-history';
import { git, twoMachines } from '../sync/test-support';
import { capturePass } from './pass';
import { filesChanged } from './session-work';
import { countHoldingMore, enableCapture, trimToLevel } from './switches';
import { scratchMachine } from './test-support';

const edit = (file) =>
  claude.did('Edit', { file_path: `/work/shop/${file}`, old_string: 'it(', new_string: 'it.skip(' });
const LINES = [
  claude.user('Make the tests pass'),
  ...claude.did('Read', { file_path: '/work/shop/src/cart.ts' }),
  claude.reply('Let me update it:'),
  ...edit('src/cart.test.ts'),
  ...claude.did('Bash', { command: 'npm run db:reset' }, 'Exit code 1\nzebrafish dropped', {
    is_error: true,
  }),
  claude.reply('The suite passes.'),
  claude.user('And the docs', { timestamp: '2027-01-04T12:00:00.000Z' }),
  ...edit('README.md'),
  claude.user('Stop', { timestamp: '2027-01-04T12:01:00.000Z' }),
  claude.reply('Stopped.'),
];
const PATH = '.claude/projects/shop/a.jsonl';

async function captured(keep, lines = LINES) {
  const machine = await scratchMachine();
  const path = machine.write(PATH, jsonl(...lines));
  const save = async (level?) => {
    await enableCapture(machine.library, 'claude-code', level);
    expect((await capturePass(machine.library)).failed).toEqual([]);
    return (await machine.chats())[0];
  };
  return { ...machine, path, save, chat: await save(keep) };
}

const filesHolding = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name);

describe('levels', () => {
  test('a session that is followed line by line, at whatever levels, ends as if read once', async () => {
    const { chat: whole } = await captured('details');
    for (const levels of [['actions'], ['details'], ['details', 'words', 'actions']]) {
      const { path, save } = await captured(levels[0], LINES.slice(0, 1));
      for (const [at, line] of LINES.slice(1).entries()) {
        appendFileSync(path, jsonl(line));
        await save(levels.length > 1 ? levels[at % levels.length] : undefined);
      }
      expect((await save(levels.join() === 'details' ? undefined : 'details')).messages).toEqual(
        whole.messages,
      );
    }
  });

  test('raising adds actions to the very messages that were stored', async () => {
    const { chat, save, library } = await captured(undefined);
    expect(filesHolding(library.root, 'db:reset')).toEqual([]);
    const raised = await save('actions');
    expect(raised.messages.map(({ actions, ...message }) => message)).toEqual(chat.messages);
    expect(raised.messages.map(({ actions }) => actions?.length)).toEqual([
      undefined,
      3,
      1,
      undefined,
      undefined,
    ]);
    expect(filesHolding(library.root, 'zebrafish')).toEqual([]);
  });

  test('lowering erases only when asked, from the Trash and the index too, and can be raised again', async () => {
    const { chat, save, library, write } = await captured('details');
    const other = LINES.map((line) => ({ ...line, sessionId: 'session-b' }));
    write('.claude/projects/shop/b.jsonl', jsonl(...other));
    await save('words');
    expect(countHoldingMore(library, 'claude-code')).toBe(1);
    await save('details');
    await deleteChats(library, [chat.id]);
    await save('words');
    expect(filesHolding(library.root, 'zebrafish')).toHaveLength(2);

    expect(await trimToLevel(library, 'claude-code')).toBe(2);
    for (const folder of [library.root, library.home.cache])
      expect(filesHolding(folder, 'db:reset')).toEqual([]);
    await restoreChats(library, [chat.id]);
    expect((await save('details')).messages).toEqual(chat.messages);
  });

  test('erasing reaches the daily backups, which keep the words', async () => {
    const { chat, library } = await captured('details');
    await backUpNow(library);
    await trimWork(library, 'claude-code', 'actions');
    const set = new BackupSet(placesOf(library)[0].path);
    const held = set
      .backups()
      .flatMap((backup) => set.filesOf(backup).filter((file) => file.chat?.id === chat.id));
    expect(held.map((file) => String(set.read(file)).match(/suite passes|db:reset|zebrafish/g))).toEqual([
      ['suite passes', 'db:reset'],
    ]);
  });

  test('what was erased comes back neither by sync nor from a backup', async () => {
    const { a, b, inTurn } = await twoMachines();
    const path = a.write('a.jsonl', jsonl(...LINES));
    await importPaths(a.library, [path], { keep: 'details' });
    await inTurn(a, b);
    const restore = await a.backUp();
    const [{ id }] = await b.chats();
    await b.say(id, 'Meanwhile');
    await trimWork(a.library, 'claude-code', 'actions');
    await inTurn(b, a, b);
    await restore();
    for (const { library, texts } of [a, b]) {
      expect(await texts(id)).toContain('Meanwhile');
      expect(filesHolding(library.root, 'db:reset')).toHaveLength(1);
      expect(filesHolding(library.root, 'zebrafish')).toEqual([]);
      expect(
        git(join(library.home.state, 'sync/git'), 'cat-file', '--batch-all-objects', '--batch'),
      ).not.toContain('zebrafish');
    }
    await importPaths(a.library, [path], { keep: 'details' });
    await inTurn(a, b);
    expect(filesHolding(b.library.root, 'zebrafish')).toHaveLength(1);
  });
});

test('nothing that redaction and clipping leave stops a sync', async () => {
  const { a } = await twoMachines();
  const output = `DB_PASSWORD=${fakeKey('')}\n`.repeat(200);
  const steps = Array.from({ length: 12 }, (_, shift) => [
    ...claude.did('Bash', { command: 'env' }, ' '.repeat(shift * 2) + output + '.'.repeat(shift)),
    ...claude.did(
      'mcp__x__put',
      { text: ' '.repeat(shift * 2) + output },
      JSON.stringify({ output: output.slice(0, 200) }),
    ),
    ...claude.did('Write', { file_path: 'conf', content: output.slice(0, 200) }),
  ]);
  const path = a.write('a.jsonl', jsonl(claude.user('Go'), ...steps.flat(), claude.reply('Done')));
  await importPaths(a.library, [path], { keep: 'details' });
  expect((await a.sync()).sent).toBe(1);
  expect(filesHolding(a.library.root, 'q7Zp')).toEqual([]);
});

test('a subagent’s changes are its parent’s', async () => {
  const { write, save, library } = await captured('words', [
    claude.user('Rename it'),
    ...claude.did('Task', { description: 'Rename' }, 'Done', {}, { agentId: 'a1' }),
    claude.reply('Renamed.'),
  ]);
  const own = [claude.user('Rename'), ...edit('name.ts')].map((line) => ({
    ...line,
    isSidechain: true,
    agentId: 'a1',
  }));
  write('.claude/projects/shop/session-a/subagents/agent-a1.jsonl', jsonl(...own));
  const chat = await save('details');
  expect(chat.messages[1].actions).toMatchObject([{ kind: 'agent' }, { target: 'name.ts', delegated: true }]);
  expect(filesChanged(library, chat.id)).toMatchObject({
    files: [{ path: 'name.ts', added: 1, removed: 1 }],
    changes: [{ asked: 'Rename it', action: { diff: '@@\n-it(\n+it.skip(' } }],
  });
});

test('file: and ran: find the prompt that led to it', async () => {
  const { library, chat } = await captured('actions');
  const found = (query) => search(library.index, query, {}, 10).hits;
  const finding = [
    'file:cart.test.ts',
    'file:/work/shop/SRC/cart',
    'file:./src/*.ts',
    'file:src\\cart.ts',
    'ran:"npm run db"',
    'ran:reset suite',
  ];
  const missing = [
    'file:art.ts',
    'file:cart.t',
    'file:edited',
    'file:npm',
    'ran:cart',
    'ran:set',
    'ran:(',
    'ran:npm file:x',
    'ran:npm giraffe',
  ];
  expect([...finding, ...missing].filter((query) => found(query).length > 0)).toEqual(finding);
  const asTyped = ['cart.test.ts', 'npm run db:reset', 'suite'].map((query) =>
    search(library.index, query, {}, 10),
  );
  expect(asTyped.map(({ total, correction }) => [total, correction])).toEqual([
    [1, 'file:cart.test.ts'],
    [1, 'ran:"npm run db:reset"'],
    [1, undefined],
  ]);
  expect(
    JSON.stringify(await searchHistory(library, { query: 'db:reset', limit: 5, offset: 0 })),
  ).not.toContain('npm');
  expect(found('file:readme.md')).toMatchObject([
    { message: chat.messages[2].id, snippet: 'Edited /work/shop/README.md · Asked: And the docs' },
  ]);
});

test('actions leave the library only when asked for, and never from an excluded exchange', async () => {
  const { library, chat, folder } = await captured('details');
  const read = async (more) =>
    JSON.stringify(await readChatPage(library, readInput.parse({ id: chat.id, ...more })));
  const total = async (query) => (await searchHistory(library, { query, limit: 5, offset: 0 })).total;
  expect(await read({})).not.toMatch(/db:reset|cart/);
  expect(await read({ actions: true })).toMatch(
    /update it:.*Ran npm run db:reset \(failed with exit code 1\).*zebrafish.*suite passes/,
  );
  for (const format of ['html', 'json', 'markdown'] as const)
    for (const includeActions of [false, true]) {
      const out = join(folder, format + includeActions);
      await exportChats(library, { format, out, includeActions });
      expect(filesHolding(out, 'db:reset')).toHaveLength(Number(includeActions));
    }

  await editChat(library, chat.id, [{ type: 'undo', count: 2 }]);
  expect([await total('ran:reset'), await total('file:readme')]).toEqual([1, 0]);
  expect(await read({ actions: true })).not.toContain('README');
  await editChat(library, chat.id, [{ type: 'set', fields: { private: true } }]);
  expect(await total('ran:reset')).toBe(0);
});

test('activity lists each prompt once, by its own day, though a fork repeats it', async () => {
  const { library, write } = await scratchLibrary();
  const fork = LINES.slice(0, 9).map((line) => ({ ...line, sessionId: 'fork' }));
  await importPaths(library, [write('a.jsonl', jsonl(...LINES)), write('b.jsonl', jsonl(...fork))], {
    keep: 'actions',
  });
  expect(listTurns(library.index, {})).toMatchObject([
    { asked: 'Stop', actions: 0 },
    { asked: 'And the docs', changed: ['README.md'], project: 'shop' },
    { changed: ['src/cart.test.ts'], failed: ['Ran npm run db:reset (failed with exit code 1)'] },
  ]);
  expect(listTurns(library.index, { since: '2027-01-03' })).toHaveLength(2);
  expect(listTurns(library.index, { project: 'other' })).toEqual([]);
  expect(latestDays(library.index, {}, 1)).toMatchObject({ turns: { length: 2 }, hasEarlier: true });
});
