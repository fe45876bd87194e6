import { existsSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { emptyTrash } from '../../store/library/erase';
import { historyOf, scratchLibrary } from '../../store/test-support';
import { deleteChats } from '../../store/trash/trash';
import { Drafts } from './drafts';
import { historyPath, importPrompts, readPrompts, recordPrompt, trimPrompts } from './history';
import { parsePrompts, promptsText } from './history-file';

afterEach(() => vi.unstubAllEnvs());

const textsIn = async (home) => (await readPrompts(home)).map(({ text }) => text);
const fail = (error) => expect.unreachable(error);

test('any prompts come back from the file as they went in', () => {
  const text = fc
    .string({ unit: fc.constantFrom('\n', '+', '#', ' ', 'a', '数', '\u2028') })
    .filter((each) => each.trim());
  const entry = fc.record(
    { text, time: fc.constant('2027-01-02T03:04:05.000Z'), chat: fc.constant('0123456789abcdef') },
    { requiredKeys: ['text'] },
  );
  fc.assert(
    fc.property(
      fc.array(entry),
      (entries) => void expect(parsePrompts(promptsText(entries))).toEqual(entries),
    ),
  );
});

test('a file edited in Notepad, with bare lines added, is read', async () => {
  const { library, write } = await scratchLibrary();
  write('state/prompt-history.txt', '\ufeff# 2026-03-04 09:15:02.1\r\n+one\r\n+two\r\nthree\r\nfour');
  expect(await textsIn(library.home)).toEqual(['one\ntwo', 'three', 'four']);
});

test('the setting bounds the history, the environment overrides it, and 0 clears it', async () => {
  const {
    library: { home },
    write,
  } = await scratchLibrary();
  write('config/settings.json', { promptHistorySize: 3 });
  for (const text of ['a', 'b', 'c', 'c', 'd', 'x'.repeat(20_001)]) await recordPrompt(home, text);
  expect(await textsIn(home)).toEqual(['b', 'c', 'd']);
  vi.stubEnv('BACKSCROLL_MAX_HISTORY', 'lots');
  await trimPrompts(home);
  expect(await textsIn(home)).toEqual(['b', 'c', 'd']);
  vi.stubEnv('BACKSCROLL_MAX_HISTORY', '1');
  await trimPrompts(home);
  expect(await textsIn(home)).toEqual(['d']);
  vi.stubEnv('BACKSCROLL_MAX_HISTORY', '0');
  await recordPrompt(home, 'e');
  expect(existsSync(historyPath(home))).toBe(false);
});

test('imported prompts go in by time, once, and writers that race lose nothing', async () => {
  const { home } = (await scratchLibrary()).library;
  const old = [
    { text: 'older', time: '2020-01-01 10:00:00.123456' },
    { text: 'old', time: '2021-01-01' },
  ];
  const [, added] = await Promise.all([recordPrompt(home, 'typed'), importPrompts(home, old)]);
  expect([added, await importPrompts(home, old)]).toEqual([2, 0]);
  expect(await textsIn(home)).toEqual(['older', 'old', 'typed']);
});

test('the last draft is what a restart finds, attachments included', async () => {
  const { home } = (await scratchLibrary()).library;
  const files = [{ name: 'a.png', media_type: 'image/png', bytes: new Uint8Array([1, 2]) }];
  const drafts = new Drafts(home, fail);
  const rest = {
    setAside: [{ text: 'earlier', files }],
    edits: { system: { text: 'Be brief' } },
    settings: { memory: false },
    project: 'Diary',
  };
  drafts.set('new', { text: 'first', files, ...rest });
  void drafts.flush();
  drafts.set('new', { text: 'second' });
  expect((await drafts.get('new')).text).toBe('second');
  await drafts.flush();
  expect(await new Drafts(home, fail).get('new')).toEqual({ text: 'second', files, ...rest });
});

test('Empty Trash erases the prompts and the draft of its chats, and no others', async () => {
  const { library, importing, rows } = await scratchLibrary();
  const { home } = library;
  await importing({ title: 'Gone', date: '2027-01-01', history: historyOf('first secret', 'Yes.') });
  const [{ id }] = rows();
  await recordPrompt(home, 'first secret');
  await recordPrompt(home, '/save "secret title"', id);
  await recordPrompt(home, 'kept');
  const drafts = new Drafts(home, fail);
  for (const key of [id, 'new']) drafts.set(key, { text: 'unsent' });
  await drafts.flush();

  await deleteChats(library, [id]);
  expect((await drafts.get(id)).text).toBe('unsent');
  await emptyTrash(library);
  expect(readFileSync(historyPath(home), 'utf8')).not.toContain('secret');
  expect(await textsIn(home)).toEqual(['kept']);
  expect([(await drafts.get(id)).text, (await drafts.get('new')).text]).toEqual(['', 'unsent']);
});
