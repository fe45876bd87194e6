// Sessions that span several transcripts, and where they ran.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { claude, codex, gemini, jsonl } from '../../formats/agents/test-support';
import { editChat } from '../../store/library/save';
import { importPaths } from '../import/import-paths';
import { capturePass, takeMadePrivate } from './pass';
import { captureStatus } from './status';
import { enableCapture, leaveOut } from './switches';
import { scratchMachine } from './test-support';

async function machine() {
  const scratch = await scratchMachine();
  for (const tool of ['claude-code', 'codex', 'gemini-cli'] as const)
    await enableCapture(scratch.library, tool);
  const put = (path, lines) => scratch.write(path, jsonl(...lines));
  return {
    ...scratch,
    pass: () => capturePass(scratch.library),
    claudeSession: (id, ...lines) =>
      put(
        `.claude/projects/shop/${id}.jsonl`,
        lines.map((line) => ({ ...line, sessionId: id })),
      ),
    rollout: (name, header, ...lines) => {
      const from = header.history_base?.end_ordinal_exclusive ?? 0;
      const all = [codex.header(name.split('_')[0], header), ...lines.flat()];
      return put(
        `.codex/sessions/2027/01/02/rollout-2027-01-02T09-00-00-${name}.jsonl`,
        all.map((line, at) => ({ ...line, ordinal: from + at })),
      );
    },
    geminiSession: (id, ...lines) =>
      put(`.gemini/tmp/shop/chats/session-2027-01-02T09-00-${id}.jsonl`, [
        gemini.header(id),
        ...lines.flat(),
      ]),
  };
}

const turn = (text) => [codex.item('UserMessage', text), codex.item('AgentMessage', `Re ${text}`)];
const after = (thread_id, end_ordinal_exclusive) => ({ history_base: { thread_id, end_ordinal_exclusive } });
const compacted = (parent) =>
  claude.user(
    `This session is being continued from a previous… read the full transcript at: /x/${parent}.jsonl`,
    {
      isCompactSummary: true,
    },
  );

describe('a private session', () => {
  test.each([
    [
      'commands',
      [claude.command('clear'), claude.command('model', 'opus'), claude.user('Private chat: pay')],
    ],
    ['a shell command', [claude.user('<bash-input>ls</bash-input>'), claude.user('private chat')]],
    [
      'a command that was answered',
      [claude.command('greet'), claude.reply('Hi'), claude.user('private chat')],
    ],
    ['nothing but its command', [claude.command('plan', 'private chat: pay')]],
    [
      'a rewind to the start',
      [claude.user('Hello'), claude.reply('Hi'), claude.user('private chat', { parentUuid: null })],
    ],
  ])('is not saved after %s', async (_what, lines) => {
    const { claudeSession, pass, rows } = await machine();
    claudeSession('a', ...lines, claude.reply('Noted'));
    claudeSession('b', claude.user('Hello'), claude.reply('Hi'), claude.user('private chat is a feature'));
    await pass();
    expect(rows().map(({ title }) => title)).toEqual(['Hello']);
  });

  test('passes that on to every fork, rewind and resumed copy', async () => {
    const { claudeSession, rollout, geminiSession, pass, rows } = await machine();
    claudeSession('a', claude.user('private chat'), claude.reply('Noted'));
    claudeSession('b', compacted('a'), claude.user('More'), claude.reply('Yes'));
    claudeSession('c', compacted('b'), claude.user('Still more'), claude.reply('Yes'));
    rollout('p', {}, turn('private chat'), turn('Two'));
    rollout('p_q', after('p', 3), turn('Too'));
    rollout('p_r', {}, turn('From the start'));
    rollout('f', after('q', 6), turn('Forked'));
    const rolledBack = { type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: 1 } };
    rollout('old', {}, turn('private chat'), rolledBack, turn('Again'));
    const secret = [
      gemini.shell('s', 'ls', 'a.txt'),
      ...gemini.turn('1', 'private chat'),
      ...gemini.turn('2', 'Pay'),
    ];
    geminiSession('aaaaaaaa', secret, { $rewindTo: '1' }, gemini.turn('3', 'Anew'));
    geminiSession('bbbbbbbb', gemini.copies('private chat', 'Re private chat'), gemini.turn('4', 'On'));
    geminiSession('cccccccc', gemini.turn('1', 'private chat'), gemini.turn('2', 'Debts'));
    geminiSession(
      'dddddddd',
      gemini.turn('5', 'Hi'),
      gemini.compressed('Debts', 'Re Debts'),
      gemini.turn('6', 'On'),
    );
    expect(await pass()).toMatchObject({ added: 0, failed: [] });
    expect(rows()).toEqual([]);
  });

  test('stays so when the transcript that showed it expires', async () => {
    const { claudeSession, pass, rows } = await machine();
    const parent = claudeSession('a', claude.user('private chat'), claude.reply('Noted'));
    const fork = claudeSession('b', claude.user('Reworded', { forkedFrom: { sessionId: 'a' } }));
    await pass();
    rmSync(parent);
    appendFileSync(fork, jsonl(claude.reply('Yes', { sessionId: 'b' })));
    await pass();
    expect(rows()).toEqual([]);
  });

  test('is assumed where the opening is gone, unless its chat tells otherwise', async () => {
    const { library, claudeSession, rollout, pass, texts } = await machine();
    const parent = claudeSession('a', claude.user('Hello'), claude.reply('Hi'));
    await pass();
    rmSync(parent);
    claudeSession('b', compacted('a'), claude.user('Known'), claude.reply('Yes'));
    const orphan = claudeSession('c', compacted('late'), claude.user('Unknown'), claude.reply('Yes'));
    rollout('f', after('gone', 3), turn('Forked'));
    expect(await pass()).toMatchObject({ added: 1 });
    expect((await captureStatus(library))[0].problems).toMatchObject([{ source: orphan }]);
    claudeSession('late', claude.user('Ordinary'));
    await pass();
    expect((await texts()).map(([first]) => first).sort()).toEqual(['Hello', 'Known', 'Unknown']);
  });

  test('that was saved before it said so becomes private, and the user is told once', async () => {
    const { library, claudeSession, pass, chats } = await machine();
    const path = claudeSession('a', claude.command('greet'), claude.reply('Hi'));
    await pass();
    appendFileSync(path, jsonl(claude.user('private chat: pay', { sessionId: 'a' }), claude.reply('Noted')));
    await pass();
    const [chat] = await chats();
    expect([chat.private, chat.messages.length]).toEqual([true, 2]);
    expect([takeMadePrivate(library), takeMadePrivate(library)]).toEqual([1, 0]);
    expect((await captureStatus(library))[0].madePrivate).toEqual([{ id: chat.id, title: '/greet' }]);
    await editChat(library, chat.id, [{ type: 'set', fields: { private: false } }]);
    await pass();
    expect((await chats())[0].private).toBe(false);
  });
});

test('an edited Codex prompt is a branch, a fork has its earlier turns, and both take the tool’s title', async () => {
  const { library, rollout, write, pass, chats } = await machine();
  const byId = async () => Object.fromEntries((await chats()).map((chat) => [chat.source_id, chat]));
  rollout('t', {}, turn('One'), turn('Tow'));
  await pass();
  rollout('t_s', after('t', 3), turn('Two'));
  await pass();
  await editChat(library, (await byId()).t.id, [{ type: 'set', fields: { private: true } }]);
  rollout('f', after('s', 6), turn('Three'));
  await pass();
  write(
    '.codex/session_index.jsonl',
    jsonl({ id: 't', thread_name: 'Old' }, { id: 't', thread_name: 'Counting' }),
  );
  await pass();
  const { t, f } = await byId();
  const prompts = (chat) => activePath(chat).flatMap(({ role, content }) => (role === 'user' ? content : []));
  expect([prompts(t), t.messages.length, t.title]).toEqual([['One', 'Two'], 6, 'Counting']);
  expect([prompts(f), f.private, f.origins]).toEqual([['One', 'Two', 'Three'], true, [t.id]]);
});

test('a session that moves to the background stays one chat, also once its first transcript expires', async () => {
  const { claudeSession, pass, texts } = await machine();
  const begun = [claude.user('Tidy'), claude.reply('Tidied')];
  const first = claudeSession('z', ...begun);
  claudeSession('fork', ...begun, claude.user('Aside'));
  const path = claudeSession(
    'bg',
    ...[...begun, claude.user('Date')].map((line) => ({ ...line, sessionKind: 'bg' })),
  );
  await pass();
  rmSync(first);
  appendFileSync(path, jsonl(claude.reply('Dated', { sessionId: 'bg' })));
  await pass();
  expect((await texts()).map(String).sort()).toEqual(['Tidy,Tidied,Aside', 'Tidy,Tidied,Date,Dated']);
});

test('a worktree counts as its repository, also once it is gone', async () => {
  const { library, folder, write, rollout, pass, rows } = await machine();
  const git = (name, ...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: join(folder, name),
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  for (const name of ['clients/nda', 'shop']) {
    write(`${name}/readme`, name);
    git(name, 'init');
    git(name, 'commit', '--allow-empty', '-m', name);
  }
  const worktree = (name, place) => {
    git(name, 'worktree', 'add', '--detach', join(folder, place));
    return join(folder, place);
  };
  const early = worktree('clients/nda', 'early');
  await leaveOut(library, [join(folder, 'clients')], true);
  git('clients/nda', 'worktree', 'remove', early);
  const present = worktree('clients/nda', 'present');
  rollout('a', { cwd: early }, turn('Removed'));
  rollout('b', { cwd: present }, turn('Present'));
  rollout('c', { cwd: join(folder, '.codex/worktrees/bc80/nda/src') }, turn('Named'));
  const commit_hash = git('clients/nda', 'rev-parse', 'HEAD');
  rollout('d', { cwd: join(folder, 'unseen'), git: { commit_hash } }, turn('By its commit'));
  rollout('e', { cwd: join(folder, 'shop'), ...after('b', 3) }, turn('Forked out of it'));
  rollout('f', { cwd: worktree('shop', 'feature') }, turn('Wanted'));
  rollout('g', { cwd: join(folder, 'shop/.claude/worktrees/fix') }, turn('Wanted too'));
  await pass();
  git('clients/nda', 'worktree', 'remove', present);
  rmSync(join(library.home.cache, 'capture.sqlite'));
  await pass();
  expect(rows().map(({ project }) => project)).toEqual(['shop', 'shop']);
  const { folders } = (await captureStatus(library))[1];
  expect(folders.map(({ path }) => basename(path))).toEqual(['nda', 'src', 'shop']);
  await leaveOut(library, [join(folder, 'clients')], false);
  expect(await pass()).toMatchObject({ added: 5 });
});

// What the real tools wrote, which is not part of the project. It lies beside the folder of samples.
const cases = join(process.env.BACKSCROLL_TEST_SAMPLES ?? '', '../cases/agents');
describe.runIf(process.env.BACKSCROLL_TEST_SAMPLES && existsSync(cases))('real transcripts', () => {
  test.each(
    ['claude-code', 'codex', 'gemini-cli'].flatMap((tool) => [
      [tool, 'capture'],
      [tool, 'import'],
    ]),
  )('of %s, by %s', async (tool, way) => {
    const { library, folder, pass, chats } = await machine();
    if (way === 'capture') cpSync(join(cases, tool), folder, { recursive: true });
    const bringIn = async () =>
      way === 'capture' ? pass() : (await importPaths(library, [join(cases, tool)])).report;
    expect((await bringIn()).failed).toEqual([]);
    const all = await chats();
    const expected = JSON.parse(readFileSync(join(cases, 'EXPECTED.json'), 'utf8'));
    for (const each of expected.filter(({ format }) => format === tool)) {
      const found = all.filter(({ source_id }) =>
        basename(each.file).includes(tool === 'gemini-cli' ? source_id?.slice(0, 8) : source_id),
      );
      const isPrivate = each.captured === false;
      expect(found.map((chat) => chat.private ?? false)).toEqual(
        isPrivate && way === 'capture' ? [] : [isPrivate],
      );
      if (found.length === 0) continue;
      const said = activePath(found[0])
        .map(({ content }) => content)
        .join('\n');
      for (const phrase of each.mustContain) expect(said).toContain(phrase);
      for (const phrase of each.mustNotContain) expect(said).not.toContain(phrase);
      for (const phrase of each.onlyOnce ?? []) expect(said.split(phrase)).toHaveLength(2);
      if (each.title) expect(found[0].title).toBe(each.title);
    }
    expect(await bringIn()).toMatchObject({ added: 0, updated: 0 });
  });
});
