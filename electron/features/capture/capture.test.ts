import {
  appendFileSync,
  closeSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claudeCode } from '../../formats/agents/claude-code';
import { codex as codexFormat } from '../../formats/agents/codex';
import { geminiCli } from '../../formats/agents/gemini-cli';
import { claude, codex, gemini, jsonl } from '../../formats/agents/test-support';
import { reconcile } from '../../store/library/reconcile';
import { editChat } from '../../store/library/save';
import { deleteChats, restoreChats } from '../../store/trash/trash';
import { Follower } from './follow';
import { capturePass } from './pass';
import { readTranscript } from './read-transcript';
import { resumption } from './resume';
import { captureStatus } from './status';
import { disableCapture, enableCapture, leaveOut } from './switches';
import { scratchMachine } from './test-support';

vi.mock('./read-transcript', { spy: true });

const SESSION = '.claude/projects/shop/session-a.jsonl';
const exchange = (prompt, reply, more = {}) => jsonl(claude.user(prompt, more), claude.reply(reply, more));
const rollout = (id, more = {}) =>
  jsonl(codex.header(id, more), codex.event('user_message', id), codex.event('agent_message', 'Done'));

async function capturing(content = exchange('Hello', 'Hi')) {
  const machine = await scratchMachine();
  await enableCapture(machine.library, 'claude-code');
  const path = machine.write(SESSION, content);
  await capturePass(machine.library);
  return { ...machine, path };
}

test('saves nothing until a tool is on, then each session once, and reads no unchanged file', async () => {
  const { library, write, rows } = await scratchMachine();
  write(SESSION, exchange('Hello', 'Hi'));
  write('.claude/projects/shop/session-a/subagents/agent-1.jsonl', exchange('Search', 'Found'));
  write(
    '.claude/projects/shop/quiet.jsonl',
    exchange('Private chat: my salary', 'Noted', { sessionId: 'q' }),
  );
  write('.codex/sessions/2027/01/02/rollout-one.jsonl', rollout('one'));
  write('.codex/sessions/2027/01/02/rollout-one.jsonl.zst', 'half written');
  write('.codex/sessions/2027/01/02/rollout-sub.jsonl', rollout('sub', { source: { subagent: 'review' } }));
  write('.codex/archived_sessions/rollout-two.jsonl.zst', zstdCompressSync(rollout('two')));
  const messages = [gemini.says('1', 'user', 'Hello'), gemini.says('2', 'gemini', 'Hi')];
  write(
    '.gemini/tmp/site/chats/session-1.json',
    JSON.stringify({ ...gemini.header('g'), messages }, null, 2),
  );
  write('.gemini/projects.json', { projects: { '/work/site': 'site' } });
  expect(await capturePass(library)).toMatchObject({ added: 0 });

  for (const tool of ['claude-code', 'codex', 'gemini-cli'] as const) await enableCapture(library, tool);
  expect(await capturePass(library)).toMatchObject({ added: 4, failed: [] });
  expect(
    rows()
      .map(({ project }) => project)
      .sort(),
  ).toEqual(['api', 'api', 'shop', 'site']);
  expect(readTranscript).toHaveBeenCalled();
  vi.mocked(readTranscript).mockClear();
  expect(await capturePass(library)).toMatchObject({ added: 0, unchanged: 4 });
  expect(readTranscript).not.toHaveBeenCalled();
  expect((await captureStatus(library))[2]).toMatchObject({
    enabled: true,
    sessions: 1,
    chats: 1,
    lastSaved: expect.any(String),
    folders: [{ path: '/work/site', sessions: 1 }],
  });
});

test('a folder that is left out, with those inside it, is saved only once it is let back in', async () => {
  const { library, write, rows } = await scratchMachine();
  for (const cwd of ['/work/client', '/work/client/api', '/work/client-two'].map((each) => resolve(each)))
    write(`.codex/sessions/${basename(cwd)}.jsonl`, rollout(cwd, { cwd }));
  await leaveOut(library, ['/work/client/'], true);
  await enableCapture(library, 'codex');
  await capturePass(library);
  expect(rows().map(({ project }) => project)).toEqual(['client-two']);
  expect((await captureStatus(library))[1].folders.filter(({ leftOutBy }) => leftOutBy)).toHaveLength(2);
  await leaveOut(library, ['/work/client'], false);
  expect(await capturePass(library)).toMatchObject({ added: 2 });
});

test('a folder that cannot be listed costs only itself', async () => {
  const { library, folder, write } = await capturing();
  const loop = join(folder, '.claude/projects/loop');
  symlinkSync(loop, loop);
  write('.claude/projects/more/b.jsonl', exchange('Next', 'Yes', { sessionId: 'b' }));
  expect(await capturePass(library)).toMatchObject({ added: 1, failed: [{ source: loop }] });
});

test('damaged settings stop capture', async () => {
  const { library } = await capturing();
  writeFileSync(
    join(library.home.config, 'capture.json'),
    '{"tools": {"codex": {"root": "/x"}}, "leftOut": "/a"}',
  );
  await expect(capturePass(library)).rejects.toThrow('Capture is paused');
});

test('tool output is read once, however often the transcript grows', async () => {
  const padding = claude.toolResult('x'.repeat(9000));
  const { library, path, texts } = await capturing(exchange('Hello', 'Hi') + jsonl(padding));
  // Damage in the middle of the tool output would be reported, if it were read again.
  const file = openSync(path, 'r+');
  writeSync(file, '"\n', 5000);
  closeSync(file);
  appendFileSync(path, jsonl(claude.reply('More')));
  expect(await capturePass(library)).toMatchObject({ updated: 1, failed: [] });
  expect(await texts()).toEqual([['Hello', 'Hi\n\nMore']]);
});

test('a transcript read in any pieces gives the session that it gives whole', async () => {
  const { write } = await scratchMachine();
  const word = fc.constantFrom('a', 'b', '数据\u2028');
  const logs = fc.oneof(
    fc.tuple(
      fc.constant(claudeCode),
      fc.array(
        fc.oneof(
          fc.tuple(word, word).map(([text, parentUuid]) => claude.user(text, { parentUuid })),
          fc.tuple(word, word).map(([text, uuid]) => claude.reply(text, { uuid })),
          word.map(claude.toolResult),
          word.map((aiTitle) => ({ aiTitle })),
          word.map((leafUuid) => ({ type: 'summary', summary: leafUuid, leafUuid })),
        ),
      ),
    ),
    fc.tuple(
      fc.constant(codexFormat),
      fc.array(
        fc.oneof(
          word.map((id) => codex.header(id)),
          word.map((model) => ({ type: 'turn_context', payload: { model } })),
          fc.tuple(fc.constantFrom('user', 'assistant'), word).map((each) => codex.input(...each)),
          fc
            .tuple(fc.constantFrom('user_message', 'agent_message'), word)
            .map((each) => codex.event(...each)),
        ),
      ),
    ),
    fc.tuple(
      fc.constant(geminiCli),
      fc.array(
        fc.oneof(
          fc.tuple(word, fc.constantFrom('user', 'gemini', 'info'), word).map((each) => gemini.says(...each)),
          word.map((id) => ({ $rewindTo: id })),
          word.map((lastUpdated) => ({ $set: { lastUpdated } })),
        ),
      ),
    ),
  );
  await fc.assert(
    fc.asyncProperty(logs, fc.array(fc.nat(), { maxLength: 5 }), async ([format, records], cuts) => {
      const bytes = Buffer.from(jsonl(...records));
      const ends = [...cuts.map((cut) => cut % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
      let latest = {};
      for (const end of ends) {
        const path = write('log.jsonl', bytes.subarray(0, end));
        const { session, hasNews, bookmark, damage } = await readTranscript(format, path, latest.bookmark);
        expect(damage).toEqual([]);
        latest = { session: hasNews ? session : latest.session, bookmark };
      }
      const { session } = await readTranscript(format, write('whole.jsonl', bytes));
      expect(latest.session).toEqual({ ...session, price: session.price && expect.any(Function) });
    }),
  );
});

test('a rewritten or vanished transcript takes nothing away', async () => {
  const { library, path, chats } = await capturing();
  writeFileSync(path, exchange('Something else entirely, and longer', 'Yes'));
  await capturePass(library);
  rmSync(path);
  await capturePass(library);
  expect((await chats())[0].messages).toHaveLength(4);
});

test('takes the name that the tool gives afterwards, unless the user has chosen one', async () => {
  const { library, path, rows } = await capturing();
  const titleAfter = async (aiTitle) => {
    appendFileSync(path, jsonl({ type: 'ai-title', aiTitle }));
    await capturePass(library);
    return rows()[0].title;
  };
  expect(await titleAfter('Greeting')).toBe('Greeting');
  await editChat(library, rows()[0].id, [{ type: 'set', fields: { title: 'Mine' } }]);
  expect(await titleAfter('Other')).toBe('Mine');
});

test('a deleted chat stays deleted while its session goes on, and catches up when restored', async () => {
  const { library, path, rows, texts } = await capturing();
  const [{ id }] = rows();
  await deleteChats(library, [id]);
  appendFileSync(path, exchange('Still there?', 'Yes'));
  expect(await capturePass(library)).toMatchObject({ added: 0, skipped: 1 });
  await restoreChats(library, [id]);
  await capturePass(library);
  expect(await texts()).toEqual([['Hello', 'Hi', 'Still there?', 'Yes']]);
});

test('what could not be saved is shown, and saved later', async () => {
  const { library, path, rows, texts } = await capturing();
  const stored = join(library.root, library.index.pathsOf(rows()[0].id)[0]);
  const good = readFileSync(stored);
  writeFileSync(stored, '{ broken');
  appendFileSync(path, exchange('Again', 'Yes'));
  expect((await capturePass(library)).failed).toHaveLength(1);
  expect((await captureStatus(library))[0].problems).toMatchObject([{ source: path }]);
  writeFileSync(stored, good);
  await reconcile(library);
  await capturePass(library);
  expect(await texts()).toEqual([['Hello', 'Hi', 'Again', 'Yes']]);
  expect((await captureStatus(library))[0].problems).toEqual([]);
});

test('follows a tool from before its folder exists, until it is turned off', async () => {
  const { library, folder, write, texts } = await scratchMachine();
  await enableCapture(library, 'codex');
  const onPass = vi.fn();
  const follower = new Follower(library, 'codex', join(folder, '.codex'), onPass);
  onTestFinished(() => follower.stop());
  const patiently = { timeout: 50_000 };
  const passed = () => vi.waitFor(() => expect(onPass).toHaveBeenCalled(), patiently);
  await passed();
  const path = write('.codex/sessions/2027/01/02/rollout-one.jsonl', rollout('one'));
  await expect.poll(texts, patiently).toEqual([['one', 'Done']]);
  appendFileSync(path, jsonl(codex.event('user_message', 'two')));
  await expect.poll(texts, patiently).toEqual([['one', 'Done', 'two']]);

  await disableCapture(library, 'codex');
  onPass.mockClear();
  appendFileSync(path, jsonl(codex.event('agent_message', 'Unseen')));
  await passed();
  expect(await texts()).toEqual([['one', 'Done', 'two']]);
});

test('offers the resume command while the tool has the session, and the part in focus always', async () => {
  const cwd = "/work/it's $(here)";
  const { library, path, chats } = await capturing(exchange('Old', 'Past', { cwd }) + exchange('New', 'Now'));
  const [{ id, messages }] = await chats();
  await editChat(library, id, [{ type: 'focus', after: messages[1].id }]);
  expect((await resumption(library, id)).resumeCommand).toBe(
    process.platform === 'win32'
      ? `cd -LiteralPath '/work/it''s $(here)'; claude --resume session-a`
      : `cd '/work/it'\\''s $(here)' && claude --resume session-a`,
  );
  rmSync(path);
  const { resumeCommand, handOver } = await resumption(library, id);
  expect(resumeCommand).toBeUndefined();
  expect(handOver).toMatch(/ends\.\n\n## User\n\nNew\n\n## Assistant\n\nNow$/);
});
