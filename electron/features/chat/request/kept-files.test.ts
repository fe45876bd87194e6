import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setProjectFile } from '../../../store/projects/project-files';
import { projectContext, saveInstructions } from '../../../store/projects/projects';
import { scratchLibrary } from '../../../store/test-support';
import { findHome } from '../../../system/home';
import { documentText } from '../../documents/document-text';
import { paragraph, pdfOf, wordOf } from '../../documents/test-support';
import { addressOn, chatting, PNG, startMock } from '../test-support';
import { KeptFiles } from './kept-files';

async function setUp() {
  const scratch = await scratchLibrary();
  const on = (home) =>
    new KeptFiles(home, (project) => projectContext(scratch.library, project), documentText);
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

test('a project’s first prompt has its instructions and documents, and the part of a large folder that it asks about', async () => {
  const { write, folder } = await scratchLibrary();
  const mock = await startMock();
  mock.onMessage(/./, { content: 'Done.' });
  const keptIn = (library) =>
    new KeptFiles(library.home, (name) => projectContext(library, name), documentText);
  const { ask, sent, library, rows } = await chatting({
    kind: 'compatible',
    baseUrl: addressOn(mock, 'compatible'),
    model: 'small',
    overrides: { contextWindow: 8000 },
    isChecked: true,
    sections: (chat, model, library, prompts) => keptIn(library).sections(chat, model, prompts),
  });
  const filler = 'The committee met again and nothing was decided.\n'.repeat(2000);
  write(
    'papers/minutes.txt',
    `${filler}The boiler was serviced in March.\n${filler}屋根の修理は五月です。\n${filler}`,
  );
  write('papers/deep/lease.docx', await wordOf(paragraph('The deposit is 900.')));
  write('papers/.env', 'boiler deposit SECRET');
  write('papers/photo.png', PNG);
  for (const path of [join(folder, 'papers'), write('rules.pdf', pdfOf(['No pets.']))])
    await setProjectFile(library, 'Flat', await keptIn(library).confirm({ path }, false, 'project'), true);
  await saveInstructions(library, 'Flat', '', 'Answer in Dutch.');

  const systemFor = async (prompt) => {
    await ask(prompt, { project: 'flat', settings: { memory: false } });
    return sent.at(-1).body.messages[0].content;
  };
  const system = await systemFor('When did we service the boilers, and what deposit did I pay?');
  for (const text of ['Answer in Dutch.', 'No pets.', 'serviced in March', 'deposit is 900'])
    expect(system).toContain(text);
  expect(system).not.toMatch(/SECRET|屋根/);
  expect(system.length).toBeLessThan(3000);
  expect(await systemFor('屋根の修理はいつ')).toContain('五月');
  expect(rows().map(({ project }) => project)).toEqual(['flat', 'flat']);
});

test('a project’s folder is sent without what git ignores, a library or its backups', async () => {
  const { kept, write, folder, texts, library } = await setUp();
  write('repo/.git/HEAD', 'ref');
  write('repo/.gitignore', '*.key\n/app/out/\ndata/\n');
  write('repo/app/sub/.gitignore', 'local.json\n!public.key\n');
  write('repo/app/Chats/library.json', { format: 1 });
  const sent = [
    'app/main.ts',
    'app/local.json',
    'app/sub/public.key',
    'app/sub/out/a.txt',
    'data/chosen.txt',
  ];
  const unsent = ['app/a.key', 'app/out/a.txt', 'app/sub/local.json', 'app/Chats/chats/a.json'];
  for (const path of [...sent, ...unsent, 'app/set/files/a', 'app/set/2027-01-02T09-15-00-000Z.json'])
    write(`repo/${path}`, `[${path}]`);
  for (const name of ['app', 'data']) {
    const file = await kept.confirm({ path: join(folder, 'repo', name) }, false, 'project');
    await setProjectFile(library, 'Shop', file, true);
  }
  const found = (await texts({ project: 'Shop' })).join().match(/(?<=\[).*(?=\])/g);
  expect(found.sort()).toEqual(sent.sort());
});
