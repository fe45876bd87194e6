import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { entryLine } from '#shared/note-parts';
import { makeBrief } from '../../features/agents/brief';
import { memoryContents, saveNote } from '../../features/memory/edit-notes';
import { loadMemory } from '../../features/memory/load-memory';
import { memoryLibrary, NOW } from '../../features/memory/test-support';
import { readEvents } from '../notes/events';
import { readNote } from '../notes/note-files';
import { mendPrivateProjects } from '../notes/private-projects';
import { setProjectPrivate } from '../privacy/mark-private';
import { privateProjects } from '../privacy/privacy';
import { projectFiles } from '../projects/project-files';
import { deleteChats } from '../trash/trash';
import { emptyTrash } from './erase';
import { reconcile } from './reconcile';

const ADDITIONS = [
  " (Laptop's conflicted copy 2027-01-02)",
  ' (In Konflikt stehende Kopie von Laptop 2027-01-02)',
  ' (conflicted copy 2027-01-02 101500)',
  '.sync-conflict-20270102-101500-ABCDEF7',
  '_conflict-20270102-101500',
  '[Conflict]',
  ' 2',
  ' (1)',
  '-DESKTOP-4F7K2QX',
  '-Work-MacBook-Air',
];
const LIST = 'private-projects.jsonl';
const mark = (project, hour, isPrivate) =>
  `${JSON.stringify({ ts: `2027-01-01T${hour}:00:00.000Z`, project, private: isPrivate })}\n`;

test.each(ADDITIONS)('a copy named with "%s" counts as its file, once', async (added) => {
  const { library, note, chat } = await memoryLibrary();
  const id = await chat({ project: 'Shop' });
  const event = (summary) => `${JSON.stringify({ ts: NOW, type: 'note', summary })}\n`;
  note(`private-projects${added}.jsonl`, mark('Health', 10, true));
  note('MEMORY.md', '- shared\n- ours\n');
  note(`MEMORY${added}.md`, '- shared\n- theirs\n');
  note('projects/shop.md', '- stock\n');
  note(`projects/shop${added}.md`, '- stock\n- prices\n');
  note('projects/health.md', '- diagnosis\n');
  note(`projects/health${added}.md`, '- diagnosis\n- dose\n');
  note(`daily/2027-03-01${added}.md`, `${entryLine('noted', 'acme', id)}\n`);
  note('events.jsonl', event('first'));
  note(`events${added}.jsonl`, event('first') + event('second'));
  note(`project-files${added}.jsonl`, { time: NOW, project: 'Shop', path: '/a', kept: true });
  await reconcile(library);

  const { text } = loadMemory(library, { project: 'Shop' }, 'acme', 4000, NOW);
  expect(text.match(/^- .*/gm)).toEqual(['- shared', '- ours', '- theirs', '- stock', '- prices', '- noted']);
  expect(readEvents(library).map(({ summary }) => summary)).toEqual(['first', 'second']);
  expect(projectFiles(library, 'Shop')).toHaveLength(1);
  expect(memoryContents(library)).toMatchObject({
    projects: [{ name: 'Health', isPrivate: true }, { name: 'Shop' }],
    notes: ['memory/MEMORY.md', 'memory/daily/2027-03-01.md'],
  });
  for (const project of ['health', `health${added}`])
    expect((await makeBrief(library, { project })).text).not.toMatch(/diagnosis|dose/);

  await saveNote(library, 'memory/MEMORY.md', readNote(library, 'memory/MEMORY.md'), '- ours\n');
  expect(readNote(library, 'memory/MEMORY.md')).toBe('- ours\n');
  await deleteChats(library, [id]);
  await emptyTrash(library);
  expect(readdirSync(join(library.root, 'memory/daily'))).toEqual(['2027-03-01.md']);
  expect(readNote(library, 'memory/daily/2027-03-01.md')).toBe('');
});

test('notes that only look like copies stay apart', async () => {
  const { library, note, chat } = await memoryLibrary();
  await chat({ project: 'Web 2' });
  const names = ['MEMORY-archive', 'projects/Web 2', 'projects/web-api', 'projects/Phase 2'];
  for (const name of ['MEMORY', 'projects/web', ...names]) note(`${name}.md`, name);
  expect(readNote(library, 'memory/MEMORY.md')).toBe('MEMORY');
  expect(readNote(library, 'memory/projects/web.md')).toBe('projects/web');
  expect(memoryContents(library).projects.map(({ name }) => name)).toEqual([
    'Phase 2',
    'web',
    'Web 2',
    'web-api',
  ]);
});

test.each([
  ['MEMORY-OLD', '- shared\n- mine\n'],
  ['MEMORY-V2', '- shared\n- mine\n'],
  ['MEMORY-Macros', '- shared\n- mine\n'],
  ['MEMORY 2', '# Memory\n- mine\n'],
  ['MEMORY (conflict at work)', '- mine\n'],
  ['projects/app-2', '- shared\n- mine\n'],
  ['projects/app-V2', '- shared\n- mine\n'],
  ['projects/app (1)', '- mine\n'],
])('the user’s own %s.md is neither sent nor touched', async (name, text) => {
  const { library, note, read } = await memoryLibrary();
  const originals = ['MEMORY.md', 'projects/app.md'];
  for (const each of originals) note(each, '# Memory\n- shared\n');
  note(`${name}.md`, text);
  expect(loadMemory(library, { project: 'app' }, 'acme', 4000, NOW).text).not.toContain('mine');
  for (const each of originals) await saveNote(library, `memory/${each}`, read(each), '- new\n');
  expect(read(`${name}.md`)).toBe(text);
});

test('a copy that a person could have named is kept aside once it is merged', async () => {
  const { library, note, read } = await memoryLibrary();
  note('MEMORY.md', '- shared\n');
  note('MEMORY 2.md', '- shared\n- theirs\n');
  await saveNote(library, 'memory/MEMORY.md', readNote(library, 'memory/MEMORY.md'), '- shared\n');
  expect(readNote(library, 'memory/MEMORY.md')).toBe('- shared\n');
  const kept = readdirSync(join(library.root, 'memory')).filter((name) => name.startsWith('MEMORY 2'));
  expect(kept.map((name) => read(name))).toEqual(['- shared\n- theirs\n']);
});

test.each([
  ['emptied', (path) => writeFileSync(path, '')],
  ['deleted', (path) => rmSync(path)],
  ['renamed', (path) => renameSync(path, `${path}.bak`)],
  ['replaced by an older one', (path) => writeFileSync(path, mark('Health', 10, false))],
])('a project stays private when the list is %s, and the list is mended', async (_, lose) => {
  const { library, read, note } = await memoryLibrary();
  note(LIST, mark('Health', 10, false));
  await setProjectPrivate(library, 'Health', true);
  const whole = read(LIST);
  lose(join(library.root, 'memory', LIST));
  expect(privateProjects(library)).toEqual(['Health']);
  await mendPrivateProjects(library);
  expect(read(LIST)).toBe(whole);
  await setProjectPrivate(library, 'Health', false);
  expect(privateProjects(library)).toEqual([]);
});

test('a list that was empty when first read makes every project private, until the user says otherwise', async () => {
  const { library, note, chat } = await memoryLibrary();
  for (const project of ['Health', 'Shop']) await chat({ project });
  expect(privateProjects(library)).toEqual([]);
  note(LIST, '');
  expect(privateProjects(library)).toEqual(['Health', 'Shop']);
  await setProjectPrivate(library, 'Shop', false);
  expect(privateProjects(library)).toEqual(['Health']);
});

test('whatever the clocks say, a mark is ended only by a change that had seen it', async ({
  onTestFinished,
}) => {
  const [ahead, behind] = [await memoryLibrary(), await memoryLibrary()];
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['Date'] });
  const set = (computer, isPrivate) => {
    vi.setSystemTime(vi.getMockedSystemTime().getTime() + 1000);
    const now = Date.now();
    vi.setSystemTime(now + (computer === ahead ? 3_600_000 : 0));
    return setProjectPrivate(computer.library, 'Health', isPrivate).then(() => vi.setSystemTime(now));
  };
  const exchanged = () => {
    const both = [ahead, behind].map(({ library }) => readNote(library, `memory/${LIST}`)).join('');
    return [ahead, behind].map(({ library, note }) => note(LIST, both) && privateProjects(library).length);
  };
  for (const [computer, isPrivate] of [
    [ahead, true],
    [behind, false],
    [ahead, false],
    [behind, true],
  ]) {
    await set(computer, isPrivate);
    expect(exchanged()).toEqual(isPrivate ? [1, 1] : [0, 0]);
  }
  await set(behind, false);
  await set(behind, true);
  await set(ahead, false);
  expect(exchanged()).toEqual([1, 1]);
});
