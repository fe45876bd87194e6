import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectKey, projectSlug } from '#shared/memory';
import { saveSession } from '../../features/agents/save-session';
import { backUp } from '../../features/backup/backup';
import { importPaths } from '../../features/import/import-paths';
import { loadMemory } from '../../features/memory/load-memory';
import { setFolder } from '../../features/projects/folders';
import { scratchFolder, twoMachines } from '../../features/sync/test-support';
import { newChat } from '../chats/new-chat';
import { listChats } from '../index/list';
import { reconcile } from '../library/reconcile';
import { createChat, editChat, readChat } from '../library/save';
import { readNote } from '../notes/note-files';
import { markedProjects } from '../notes/private-projects';
import { changeRecord } from '../notes/project-records';
import { setProjectPrivate } from '../privacy/mark-private';
import { isPrivateChat } from '../privacy/privacy';
import { scratchLibrary } from '../test-support';
import { deleteChats, restoreChats } from '../trash/trash';
import { addDocument, setProjectFile } from './project-files';
import { changeProject, listProjects, projectContext, projectDetails, saveInstructions } from './projects';
import {
  createProject,
  deleteProject,
  moveChats,
  renameProject,
  renameTag,
  settleProjects,
} from './reorganise';

async function start(library, project, fields = {}) {
  const chat = { ...newChat('A chat'), project, ...fields };
  await createChat(library, chat);
  return chat.id;
}
const listed = (library) =>
  listProjects(library)
    .map((row) => `${row.name} ${row.chats}${row.private ? ' private' : ''}`)
    .sort();
const instruct = (library, name, text) =>
  saveInstructions(library, name, projectContext(library, name).instructions, text);
const whole = (library, name) => ({
  ...projectContext(library, name),
  note: readNote(library, projectDetails(library, name).notePath),
  model: projectDetails(library, name).model,
});

/** The first release knows neither records nor former names: only a chat's own mark, and its project's slug. */
async function firstReleaseHides(library, id) {
  const chat = await readChat(library, id);
  return !!chat.private || markedProjects(library).has(projectSlug(chat.project ?? ''));
}

async function furnished({ library, write }, name) {
  await instruct(library, name, `Answer as ${name}.`);
  await changeProject(library, name, { model: { provider: 'p', model: name } });
  await setProjectFile(library, name, { path: `/${name}.md`, key: name }, true);
  await library.locked((library) =>
    addDocument(library, name, { name: 'Plan', text: `The plan of ${name}` }),
  );
  write(`library/memory/projects/${projectSlug(name)}.md`, `- A fact of ${name}\n`);
  return start(library, name);
}

/** A coding agent's session, whose title is its folder. */
function workIn({ importing }, cwd) {
  const lines = ['user', 'assistant'].map((type, n) => ({
    type,
    sessionId: cwd,
    cwd,
    uuid: `u${n}`,
    parentUuid: n ? 'u0' : null,
    message: { role: type, content: cwd },
  }));
  return importing(lines.map((line) => `${JSON.stringify(line)}\n`).join(''), 'session.jsonl');
}

async function privateWithFolder(library, name, folder) {
  await createProject(library, name);
  await setProjectPrivate(library, name, true);
  await setFolder(library, name, folder, true);
}

test('a released library’s projects come through whole, and stay so once they have records', async () => {
  const { library } = await scratchLibrary();
  cpSync(join(import.meta.dirname, '../fixtures/format-1'), library.root, { recursive: true });
  await reconcile(library);
  const before = listed(library);
  expect(before).toEqual(['Diary 0 private', 'Garden 2', 'shop 1']);
  const garden = whole(library, 'garden');
  expect(garden).toMatchObject({
    note: '- Basil wants sun (project)\n',
    files: [{ path: '/home/ada/garden/plan.md' }],
  });
  for (const { name } of listProjects(library)) await renameProject(library, name, `New ${name}`);
  expect(listed(library)).toEqual(before.map((line) => `New ${line}`));
  expect(whole(library, 'New Garden')).toEqual(garden);
  expect(markedProjects(library).has('new-diary')).toBe(true);
});

test('spellings are one project to the list, the filter, the note and privacy', async () => {
  const { library, write } = await scratchLibrary();
  for (const names of [
    ['My App', 'my-app', 'MY_APP'],
    ['Straße', 'STRASSE'],
    ['ΟΔΟΣ', 'οδοσ'],
    ['ＡＰＩ', 'api'],
  ]) {
    const ids = await Promise.all(names.map((name) => start(library, name)));
    write(`library/memory/projects/${projectSlug(names[0])}.md`, 'One note');
    await setProjectPrivate(library, names[0], true);
    for (const [at, project] of names.entries()) {
      expect(listChats(library.index, { project }, 0, -1)).toHaveLength(names.length);
      expect(whole(library, project).note).toBe('One note');
      expect([isPrivateChat(library, ids[at]), await firstReleaseHides(library, ids[at])]).toEqual([
        true,
        true,
      ]);
    }
    await setProjectPrivate(library, names[1], false);
    expect(ids.filter((id) => isPrivateChat(library, id))).toEqual([]);
  }
  await start(library, 'C++');
  await start(library, 'C#');
  expect(listProjects(library)).toHaveLength(6);
  fc.assert(
    fc.property(
      fc.string({ unit: 'grapheme' }),
      (name) => projectKey(projectSlug(name)) === projectKey(name),
    ),
    { seed: 1 },
  );
});

test('a rename takes everything along, even from the Trash, and is undone with what came since', async () => {
  const scratch = await scratchLibrary();
  const { library } = scratch;
  const id = await furnished(scratch, 'Alpha');
  const binned = await start(library, 'alpha');
  await setProjectPrivate(library, 'Alpha', true);
  await deleteChats(library, [binned]);
  const before = whole(library, 'Alpha');
  const undo = await renameProject(library, 'ALPHA', 'Beta');
  await restoreChats(library, [binned]);
  expect(listed(library)).toEqual(['Beta 2 private']);
  await settleProjects(library);
  expect(listChats(library.index, { project: 'Beta' }, 0, -1)).toHaveLength(2);
  expect([whole(library, 'Beta'), await firstReleaseHides(library, id)]).toEqual([before, true]);
  await start(library, 'Beta');
  await undo();
  expect([listed(library), whole(library, 'Alpha')]).toEqual([['Alpha 3 private'], before]);
  await createProject(library, 'Beta');
  expect(whole(library, 'Beta').instructions).toBe('');

  await renameProject(library, 'Alpha', 'ALPHA');
  expect((await readChat(library, id)).project).toBe('ALPHA');
  await expect(renameProject(library, 'Nothing', 'Else')).rejects.toThrow('no project called');
  await expect(renameProject(library, 'Alpha', ' \n')).rejects.toThrow('a name');
});

test.each(['Alpha', 'Beta'])(
  'a merge in which %s is private is private, and is undone exactly',
  async (secret) => {
    const scratch = await scratchLibrary();
    const { library } = scratch;
    const ids = [await furnished(scratch, 'Alpha'), await furnished(scratch, 'Beta')];
    await setProjectPrivate(library, secret, true);
    const state = () => [listed(library), whole(library, 'Alpha'), whole(library, 'Beta')];
    const before = state();
    const undo = await renameProject(library, 'Alpha', 'beta');
    expect(listed(library)).toEqual(['Beta 2 private']);
    for (const id of ids) expect(await firstReleaseHides(library, id)).toBe(true);
    const merged = JSON.stringify(whole(library, 'Beta'));
    for (const name of ['Alpha', 'Beta'])
      for (const text of [`Answer as ${name}`, `fact of ${name}`, `plan of ${name}`, `/${name}.md`])
        expect(merged).toContain(text);
    await undo();
    expect(state()).toEqual(before);
  },
);

test('undoing a merge makes nothing public that came since, and waits for a later deletion to be undone', async () => {
  const { library } = await scratchLibrary();
  await start(library, 'Diary');
  await start(library, 'Open');
  await setProjectPrivate(library, 'Diary', true);
  const unmerge = await renameProject(library, 'Diary', 'Open');
  await start(library, 'Open');
  const undelete = await deleteProject(library, 'Open');
  await expect(unmerge()).rejects.toThrow('no project called');
  await undelete();
  await unmerge();
  expect(listed(library)).toEqual(['Diary 1 private', 'Open 2 private']);
});

test('a chat stays private when its project is deleted or it is moved out, until that is undone', async () => {
  const scratch = await scratchLibrary();
  const { library } = scratch;
  const id = await furnished(scratch, 'Diary');
  await setProjectPrivate(library, 'Diary', true);
  const before = whole(library, 'Diary');
  const undo = await deleteProject(library, 'Diary');
  expect([listed(library), await firstReleaseHides(library, id)]).toEqual([[], true]);
  await undo();
  expect([listed(library), whole(library, 'Diary')]).toEqual([['Diary 1 private'], before]);

  const moved = await moveChats(library, [{ ids: [id], change: { project: 'Open' } }]);
  expect(await readChat(library, id)).toMatchObject({ project: 'Open', private: true });
  await moveChats(library, moved.undo);
  expect(await readChat(library, id)).toMatchObject({ project: 'Diary', private: false });
  const open = await start(library, 'Open');
  await moveChats(library, (await moveChats(library, [{ ids: [open], change: { project: 'Diary' } }])).undo);
  expect(isPrivateChat(library, open)).toBe(false);
});

test('a rename that was cut short is private meanwhile, and is finished', async () => {
  const scratch = await scratchLibrary();
  const { library } = scratch;
  await furnished(scratch, 'Alpha');
  await setProjectPrivate(library, 'Alpha', true);
  await library.locked((library) => changeRecord(library, 'Alpha', { moved_to: 'Beta' }));
  expect(isPrivateChat(library, await start(library, 'Beta'))).toBe(true);
  await settleProjects(library);
  expect([listed(library), whole(library, 'Beta').instructions]).toEqual([
    ['Beta 2 private'],
    'Answer as Alpha.',
  ]);
});

test('two computers converge: on edits of one record, on a rename, and on merges in opposite ways', async () => {
  const { a, b, inTurn } = await twoMachines();
  await furnished(a, 'Alpha');
  await inTurn(a, b);
  await instruct(a.library, 'Alpha', 'Be brief.\nAnswer as Alpha.');
  await instruct(b.library, 'Alpha', 'Answer as Alpha.\nUse metres.');
  await changeProject(b.library, 'Alpha', { archived: true });
  await inTurn(a, b, a);
  expect(projectDetails(a.library, 'Alpha')).toMatchObject({
    instructions: 'Be brief.\nAnswer as Alpha.\nUse metres.',
    archived: true,
  });

  await renameProject(a.library, 'Alpha', 'Beta');
  const late = await start(b.library, 'Alpha');
  await setProjectPrivate(b.library, 'Alpha', true);
  await instruct(b.library, 'Alpha', 'Be brief.\nAnswer as Alpha.\nUse metres.\nNo jokes.');
  await inTurn(a, b, a);
  for (const { library } of [a, b]) {
    expect([listed(library), await firstReleaseHides(library, late)]).toEqual([['Beta 2 private'], true]);
    expect(whole(library, 'Beta').instructions.trim()).toBe(
      'Be brief.\nAnswer as Alpha.\nUse metres.\nNo jokes.',
    );
    expect(whole(library, 'Beta').documents).toMatchObject([{ text: 'The plan of Alpha' }]);
  }

  await furnished(a, 'Gamma');
  await inTurn(a, b);
  await renameProject(a.library, 'Beta', 'Gamma');
  await renameProject(b.library, 'Gamma', 'Beta');
  await inTurn(a, b, a, b);
  expect(listed(a.library)).toEqual(['Beta 3 private']);
  expect(whole(b.library, 'Beta')).toEqual(whole(a.library, 'Beta'));
  expect(JSON.stringify(whole(a.library, 'Beta'))).toMatch(
    /(?=.*No jokes)(?=.*as Gamma)(?=.*fact of Gamma)(?=.*plan of Gamma)/,
  );
});

test('a backup restores a project, mends a damaged record, and takes back no later change', async () => {
  const scratch = await scratchLibrary();
  const { library, write } = scratch;
  await furnished(scratch, 'Alpha');
  const { path } = await backUp(library, scratchFolder());
  const other = await scratchLibrary();
  await importPaths(other.library, [path]);
  expect(whole(other.library, 'Alpha')).toEqual(whole(library, 'Alpha'));

  await instruct(library, 'Alpha', 'Later.');
  await importPaths(library, [path]);
  expect(whole(library, 'Alpha').instructions).toBe('Later.');

  const file = write('library/memory/projects/alpha.json', '{"name": "Alp');
  expect(() => projectContext(library, 'Alpha')).toThrow('alpha.json cannot be read');
  await expect(changeProject(library, 'Alpha', { archived: true })).rejects.toThrow('cannot be read');
  expect([readFileSync(file, 'utf8'), listed(library)]).toEqual(['{"name": "Alp', ['Alpha 1']]);
  await importPaths(library, [path]);
  expect(whole(library, 'Alpha').instructions).toBe('Answer as Alpha.');
});

test('several folders and their worktrees feed one project, under whatever name it has', async () => {
  const { library, importing, rows } = await scratchLibrary();
  const session = (cwd) => workIn({ importing }, cwd);
  await session('/work/api');
  await setProjectPrivate(library, 'api', true);
  await createProject(library, 'Shop');
  for (const folder of ['/work/api', '/work/site']) await setFolder(library, 'Shop', folder, true);
  await renameProject(library, 'Shop', 'Store');
  for (const cwd of [
    '/work/site/docs',
    '/work/site/.claude/worktrees/fix',
    '/work/site-two',
    '/else/shop',
    '/work/api/.claude/worktrees/x',
  ])
    await session(cwd);
  expect(
    Object.fromEntries(
      rows().map(({ id, title, project }) => [title, [project, isPrivateChat(library, id)]]),
    ),
  ).toEqual({
    '/work/api': ['Store', true],
    '/work/api/.claude/worktrees/x': ['Store', true],
    '/work/site/docs': ['Store', false],
    '/work/site/.claude/worktrees/fix': ['Store', false],
    '/work/site-two': ['site-two', false],
    '/else/shop': ['Store', false],
  });
});

test('a tag is merged into another, and that is undone', async () => {
  const { library } = await scratchLibrary();
  const before = [['wip'], ['WIP', 'Draft'], ['Draft']];
  const ids = await Promise.all(before.map((tags) => start(library, undefined, { tags })));
  const tags = () => Promise.all(ids.map(async (id) => (await readChat(library, id)).tags));
  const undo = await renameTag(library, 'wip', 'Draft');
  expect(await tags()).toEqual([['Draft'], ['Draft'], ['Draft']]);
  await undo();
  expect(await tags()).toEqual(before);
});

test('a summary that an agent saves under its folder’s name is as private as the project that it feeds', async () => {
  const { library } = await scratchLibrary();
  await privateWithFolder(library, 'Client', '/work/acme');
  const save = async (title, project) =>
    readChat(library, (await saveSession(library, { title, summary: 'Done.', project })).id);
  expect(await save('First', 'ACME')).toMatchObject({ project: 'Client' });
  await start(library, 'acme');
  expect(await save('Second', 'acme')).toMatchObject({ project: 'acme', private: true });
  expect((await save('Third', 'other')).private).toBeUndefined();
});

test('a private project’s folder takes in another computer’s sessions, and guards them once it is deleted', async () => {
  const { a, b, inTurn } = await twoMachines();
  await workIn(b, '/work/acme');
  await privateWithFolder(a.library, 'Client', '/work/acme');
  await inTurn(a, b, a);
  for (const { library } of [a, b]) expect(listed(library)).toEqual(['Client 1 private']);

  await deleteProject(a.library, 'Client');
  await workIn(a, '/work/acme/docs');
  expect(a.rows().map(({ id }) => isPrivateChat(a.library, id))).toEqual([true, true]);
});

test('a former name that is used again takes no earlier name with it, and no undo merges into it', async () => {
  const { library } = await scratchLibrary();
  const binned = await start(library, 'First');
  await start(library, 'First');
  await setProjectPrivate(library, 'First', true);
  await deleteChats(library, [binned]);
  await renameProject(library, 'First', 'Second');
  const undo = await renameProject(library, 'Second', 'Third');
  await createProject(library, 'Second');
  await setProjectPrivate(library, 'Second', false);
  await restoreChats(library, [binned]);
  await expect(undo()).rejects.toMatchObject({ code: 'projectNameTaken' });
  expect(listed(library)).toEqual(['Second 0', 'Third 2 private']);
});

test.each([
  ['a note', ({ write }) => write('library/memory/projects/open.md', 'A secret')],
  [
    'a prompt',
    ({ library }, id) =>
      editChat(library, id, [{ type: 'prompt', message: { id: 'm', role: 'user', content: 'A secret' } }]),
  ],
])('undoing a private merge does not publish %s that was written since', async (_, writeSecret) => {
  const scratch = await scratchLibrary();
  const { library } = scratch;
  const id = await start(library, 'Open');
  await setProjectPrivate(library, 'Diary', true);
  const undo = await renameProject(library, 'Diary', 'Open');
  await writeSecret(scratch, id);
  await undo();
  expect(listed(library)).toEqual(['Diary 0 private', 'Open 1 private']);
});

test('a backup offers a project that was deleted since, and brings it back only if chosen', async () => {
  const scratch = await scratchLibrary();
  const { library } = scratch;
  await furnished(scratch, 'Alpha');
  const { instructions, documents, note, model } = whole(library, 'Alpha');
  const { path } = await backUp(library, scratchFolder());
  await deleteProject(library, 'Alpha');
  const { leftOut } = (await importPaths(library, [path], { bringBack: [] })).report;
  expect(listed(library)).toEqual([]);
  await importPaths(library, [path], { bringBack: leftOut.map(({ key }) => key) });
  expect(whole(library, 'Alpha')).toMatchObject({ instructions, documents, note, model });
});

test('a chat that still has a former name, as a temporary one may, gets the project’s note', async () => {
  const scratch = await scratchLibrary();
  await furnished(scratch, 'Alpha');
  await renameProject(scratch.library, 'Alpha', 'Beta');
  expect(loadMemory(scratch.library, { project: 'Alpha' }, 'p', 1000).text).toContain('A fact of Alpha');
});

test('a chat that the undoing of a merge does not reach keeps its instructions', async () => {
  const { library } = await scratchLibrary();
  const id = await start(library, 'Shop');
  await instruct(library, 'Shop', 'Use euros.');
  await instruct(library, 'Work', 'Be brief.');
  const undo = await renameProject(library, 'Shop', 'Work');
  writeFileSync(join(library.root, library.index.pathsOf(id)[0]), '{');
  await expect(undo()).rejects.toThrow();
  expect(projectContext(library, 'Work').instructions).toContain('Use euros.');
});
