import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchLibrary } from '../../../store/test-support';
import { findHome } from '../../../system/home';
import { addressOn, chatting, startMock } from '../test-support';
import { KeptFiles } from './kept-files';
import { projectFiles, setProjectFile } from './project-files';

async function setUp() {
  const scratch = await scratchLibrary();
  const on = (home) => new KeptFiles(home, (project) => projectFiles(scratch.library, project));
  const kept = on(scratch.library.home);
  const texts = async (chat, files = kept) => (await files.sections(chat)).map(({ text }) => text);
  return { ...scratch, on, kept, texts };
}

test('a file is read afresh for each request, and a missing one stops it', async () => {
  const { kept, write } = await setUp();
  const mock = await startMock();
  mock.onMessage(/./, { content: 'Done.' });
  const baseUrl = addressOn(mock, 'compatible');
  const { ask, sent } = await chatting({
    kind: 'compatible',
    baseUrl,
    model: 'small',
    sections: (chat) => kept.sections(chat),
  });
  const path = write('core.py', 'one = 1\r\n');
  const { chat } = await ask('Look', { settings: { files: [await kept.confirm({ path }, false)] } });
  write('core.py', Buffer.from('\ufefftwo = 2', 'utf16le'));
  await ask('Again', { chat });
  expect(sent.map(({ body }) => body.messages[0].content)).toEqual(
    ['one = 1\n', 'two = 2'].map((text) => `<file path=${JSON.stringify(path)}>\n${text}\n</file>`),
  );
  rmSync(path);
  expect((await ask('Once more', { chat })).error).toContain(
    `${path} is kept in context, and cannot be read. It is missing.`,
  );
  expect(sent).toHaveLength(2);
});

test('what cannot be read as text is refused with its cause', async () => {
  const { kept, write, folder } = await setUp();
  for (const [path, cause] of [
    [write('program', Buffer.of(1, 0, 2)), 'It is binary'],
    [write('latin.txt', Buffer.from('café', 'latin1')), 'other than UTF-8'],
    [write('huge.txt', 'x'.repeat(2_000_001)), 'larger than 2 MB'],
    [folder, 'It is a folder'],
    [join(folder, 'none'), 'It is missing'],
    ['core.py', 'not a full path'],
  ])
    await expect(kept.confirm({ path }, false)).rejects.toThrow(cause);
});

test('a confirmation holds for one entry on one machine, and a temporary chat’s is not stored', async () => {
  const { kept, on, write, texts, folder, library } = await setUp();
  const file = await kept.confirm({ path: write('mine.txt', 'Mine') }, false);
  const temporary = await kept.confirm({ path: file.path }, true);
  const keeping = (each) => ({ settings: { files: [each] } });
  const mine = [expect.stringContaining('Mine')];
  expect(await texts(keeping(file), on(library.home))).toEqual(mine);
  expect(await texts(keeping(temporary))).toEqual(mine);
  expect(await texts(keeping(temporary), on(library.home))).toEqual(['']);
  expect(await texts(keeping(file), on(findHome(join(folder, 'elsewhere'))))).toEqual(['']);
  for (const entry of [
    { path: file.path },
    { ...file, key: 'other' },
    { ...file, path: write('other.txt', 'Other') },
  ])
    expect(await texts(keeping(entry))).toEqual(['']);
});

test('a project’s files reach its chats once, until they are removed', async () => {
  const { kept, write, texts, library } = await setUp();
  const file = await kept.confirm({ path: write('style.md', 'Tabs') }, false);
  await setProjectFile(library, 'My app', file, true);
  expect(await texts({ project: 'my app', settings: { files: [{ path: file.path }] } })).toEqual([
    expect.stringContaining('Tabs'),
  ]);
  expect(await texts({ project: 'Other' })).toEqual([]);
  await setProjectFile(library, 'My app', file, false);
  expect(await texts({ project: 'My app' })).toEqual([]);
});

test('aico’s files arrive unconfirmed, as paths in its project', async () => {
  const { kept, write, importing, chats } = await setUp();
  const path = write('project/src/core.py', 'one = 1');
  const chat_history = [{ role: 'user', content: 'Hello', mode: 'conversation' }];
  await importing({ context_files: ['src/core.py'], chat_history }, 'project/.ai_session.json');
  expect(await kept.list((await chats())[0])).toEqual([
    { path, owner: 'chat', isConfirmed: false, tokens: 0 },
  ]);
});
