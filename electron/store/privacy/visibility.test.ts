import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LEFT_OUT } from '#shared/chat/withheld';
import { requestFor } from '#shared/context/request';
import { FILE_FORMATS } from '#shared/export';
import { makeBrief } from '../../features/agents/brief';
import { setMirror, updateMirror } from '../../features/agents/mirror/update';
import { resumption } from '../../features/capture/resume';
import { Requests } from '../../features/chat/request/requests';
import { exportChats } from '../../features/export/export-chats';
import { importPaths } from '../../features/import/import-paths';
import { memoryLibrary } from '../../features/memory/test-support';
import { memoryFunctions } from '../../features/memory/worker-functions';
import { readPastChat, searchPastChats } from '../../features/past-chats/past-chats';
import { readChatPage, readInput } from '../../features/past-chats/read-chat';
import { recall } from '../../features/past-chats/recall';
import { searchHistory, searchInput } from '../../features/past-chats/search-history';
import { transcriptOf } from '../../models/summaries/transcript-text';
import { search } from '../../search/search';
import { randomId } from '../../system/hash';
import { mergeChat, mergeSince } from '../chats/merge';
import { emptyTrash, eraseChats } from '../library/erase';
import { organiseChats } from '../library/organise';
import { changeChat, editChat, readChat } from '../library/save';
import { addDocument } from '../projects/project-files';
import { listProjects, saveInstructions } from '../projects/projects';
import { createProject, deleteProject, moveChats, renameProject } from '../projects/reorganise';
import { chatFrom, forkInLibrary, historyOf, tracesIn } from '../test-support';
import { deleteChats, restoreChats } from '../trash/trash';
import { passMarksOn, setProjectPrivate } from './mark-private';
import { isPrivateChat } from './privacy';

const ASKING = { from: '', longest: 5000 };
const UNDO = [{ type: 'undo', count: 1 }];
const MARK = [{ type: 'set', fields: { private: true } }];

const textUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), 'latin1') : []))
    .join('\n');

async function audienceLibrary() {
  const scratch = await memoryLibrary();
  const { library, folder, chat, rows } = scratch;
  const holding = (history, fields = {}) => {
    const { messages, leaf } = chatFrom({ history: history.map((each) => ({ id: randomId(), ...each })) });
    return chat({ messages, leaf, ...fields });
  };
  const mcpSearch = (query) => searchHistory(library, searchInput.parse({ query }));
  const mcpRead = (id, message?) => readChatPage(library, readInput.parse({ id, message }));
  return {
    ...scratch,
    holding,
    mcpSearch,
    mcpRead,
    saying: (texts, fields = {}) => holding(historyOf(...texts), fields),
    quoting: (result) =>
      holding([
        { role: 'user', content: 'Look it up' },
        { role: 'assistant', content: '', tool_calls: [{ id: 'c', name: result.name, arguments: '{}' }] },
        { role: 'tool', tool_call_id: 'c', ...result },
        { role: 'assistant', content: 'Found it.' },
      ]),
    /** All that agents and other chats' models can get. */
    async served(word) {
      await setMirror(library, join(folder, 'mirror'));
      await updateMirror(library);
      const places = (await scratch.chats()).flatMap(({ id, messages }) => [
        { id },
        ...messages.map((message) => ({ id, message: message.id })),
      ]);
      const answers = await Promise.allSettled([
        ...[word, ''].flatMap((query) => [mcpSearch(query), searchPastChats(library, ASKING, query)]),
        recall(library, { question: word }),
        ...['ran', 'file'].map((operator) => mcpSearch(`${operator}:${word}`)),
        ...places.flatMap((place) => [
          mcpRead(place.id, place.message),
          readChatPage(library, readInput.parse({ ...place, actions: true })),
          readPastChat(library, ASKING, place),
        ]),
        makeBrief(library, {}),
        ...listProjects(library).map(({ name }) => makeBrief(library, { project: name })),
      ]);
      return JSON.stringify(answers) + textUnder(join(folder, 'mirror'));
    },
    async sentFrom(id) {
      const vet = async (messages) => memoryFunctions.vetQuotations(library, messages);
      const asked = await editChat(library, id, [
        { type: 'prompt', message: { id: randomId(), role: 'user', content: 'And?' } },
      ]);
      const requests = new Requests({}, undefined, [], vet);
      return JSON.stringify(await requests.whole(requestFor(asked, asked.leaf)));
    },
    found: (word) => search(library.index, word, {}, rows().length).hits.map(({ id }) => id),
  };
}

test('an excluded exchange reaches no agent: not by its title, versions or summary, nor by what matches', async () => {
  const { library, saying, served, mcpSearch, found } = await audienceLibrary();
  const id = await saying(['Is quince safe?', 'Cook quince first.'], { title: 'Is quince safe?' });
  const [first] = (await readChat(library, id)).messages;
  const say = (role, content) => ({ id: randomId(), role, content });
  const edited = say('user', 'Is raw quince safe?');
  await editChat(library, id, [
    { type: 'prompt', message: edited, replaces: first.id },
    ...['No quince.', 'Never quince.'].map((text) => ({
      type: 'append',
      message: { ...say('assistant', text), parent: edited.id },
    })),
  ]);
  await saying(['About quince'], { kind: 'summary', summary_of: id });
  await saying(['About pears'], { kind: 'summary', summary_of: id, summary_covers: ['other'] });
  const entries = await memoryFunctions.addLogEntries(library, {
    chat: id,
    provider: 'p',
    texts: ['Eats quince'],
  });
  await editChat(library, id, [{ type: 'noted', message: edited.id, entries }]);
  const memory = () => memoryFunctions.loadMemory(library, {}, 'p', 4000).text;
  for (const text of [await served('quince'), memory()]) expect(text).toContain('quince');

  await editChat(library, id, [...UNDO, { type: 'prompt', message: say('user', 'And apples?') }]);
  const seen = await served('quince');
  expect(seen).not.toMatch(/quince/i);
  expect(seen).toMatch(/And apples\?.*About pears/s);
  for (const text of [
    (await resumption(library, id)).handOver,
    memory(),
    memoryFunctions.headOf(library, id).title,
  ])
    expect(text).not.toContain('quince');
  for (const query of ['quince', 'quinse']) expect(await mcpSearch(query)).toEqual({ results: [], total: 0 });
  expect((await mcpSearch('apples -quince')).results).toMatchObject([{ id, title: 'And apples?' }]);
  expect(found('quince')).toContain(id);

  await editChat(library, id, [{ type: 'set', fields: { title: 'Orchard' } }]);
  expect((await mcpSearch('orchard')).results).toMatchObject([{ id, title: 'Orchard' }]);
  await editChat(library, id, [{ type: 'redo', count: 1 }]);
  expect((await mcpSearch('quince')).total).toBe(2);
});

test.each(['names its origin', 'is from the first release'])(
  'a fork that %s is private once its origin is',
  async (kind) => {
    const { library, saying, served, mcpSearch } = await audienceLibrary();
    const id = await saying(['quince', 'quince'], { project: 'Health' });
    const { leaf } = await readChat(library, id);
    const middle = await forkInLibrary(library, id, leaf);
    const fork = await forkInLibrary(library, middle, leaf);
    await organiseChats(library, [{ ids: [middle, fork], change: { project: '' } }]);
    if (kind.includes('release'))
      await changeChat(library, { id: fork, apply: ({ origins, ...chat }) => chat });
    await deleteChats(library, [middle]);
    await emptyTrash(library);
    expect((await mcpSearch('quince')).total).toBe(2);

    await editChat(library, id, MARK);
    expect(await served('quince')).not.toContain('quince');
    expect((await mcpSearch('quince')).total).toBe(0);
  },
);

test('a fork stays private when its origin is erased, until the user makes it public', async () => {
  const { library, saying } = await audienceLibrary();
  const id = await saying(['quince']);
  const fork = await forkInLibrary(library, id, (await readChat(library, id)).leaf);
  await editChat(library, id, MARK);
  await deleteChats(library, [id]);
  expect(isPrivateChat(library, fork)).toBe(true);
  await emptyTrash(library);
  expect(isPrivateChat(library, fork)).toBe(true);
  await passMarksOn(library, [fork]);
  expect(isPrivateChat(library, fork)).toBe(false);
});

const REORGANISINGS = {
  renamed: (library) => renameProject(library, 'Health', 'Wellbeing'),
  'merged into a public one': (library) => renameProject(library, 'Health', 'Garden'),
  'merged, and parted again': async (library) => (await renameProject(library, 'Garden', 'Health'))(),
  deleted: (library) => deleteProject(library, 'Health'),
  left: (library, id) => moveChats(library, [{ ids: [id], change: { project: 'Garden' } }]),
};

test.each(Object.keys(REORGANISINGS))(
  'no agent gets the words, actions or set-up of a private project that is %s',
  async (name) => {
    const { library, holding, served } = await audienceLibrary();
    const actions = [
      { id: 'a', at: 0, kind: 'run', target: 'quince --ripe', output: 'quince-output' },
      { id: 'b', at: 0, kind: 'edit', target: 'quince', diff: '+quince-diff' },
    ];
    const history = [...historyOf('Is quince safe?'), { role: 'assistant', content: 'Yes.', actions }];
    const id = await holding(history, { project: 'Health', agent: 'claude-code' });
    await createProject(library, 'Garden');
    await saveInstructions(library, 'Health', '', 'Mind the quince.');
    await library.locked((library) => addDocument(library, 'Health', { name: 'Diet', text: 'No quince.' }));
    expect(await served('quince')).toMatch(/quince-output.*quince-diff/s);

    await setProjectPrivate(library, 'Health', true);
    await REORGANISINGS[name](library, id);
    expect(await served('quince')).not.toMatch(/quince/i);
  },
);

test('the search for traces sees into the index’s compression', async () => {
  const { library, saying } = await audienceLibrary();
  const words = Array.from({ length: 3000 }, () => randomId());
  await saying([words.join(' ')]);
  const phrase = words.slice(2000, 2003).join(' ');
  expect(textUnder(library.home.cache)).not.toContain(phrase);
  expect(tracesIn(library.home.cache, phrase)).toContain('index.sqlite');
});

const asJson = async (answer) => ({ content: JSON.stringify(await answer) });
const LOOK_UPS = {
  mcp_recall: ({ library }) => asJson(recall(library, { question: 'quince' })),
  recall: ({ library }) => searchPastChats(library, ASKING, 'quince'),
  read_past_chat: ({ library }, id) => readPastChat(library, ASKING, { id }),
  search_history: ({ mcpSearch }) => asJson(mcpSearch('quince')),
  renamed_read_chat: ({ mcpRead }, id) => asJson(mcpRead(id)),
  read_working_context: async ({ library }) => ({ content: (await makeBrief(library, {})).text }),
};

test.each(Object.keys(LOOK_UPS))('what %s quotes follows its source', async (name) => {
  const scratch = await audienceLibrary();
  const { library, folder, saying, quoting, served, sentFrom, found } = scratch;
  const source = await saying(['Cook quince first.'], { title: 'About quince', kind: 'summary' });
  const id = await quoting({ name, ...(await LOOK_UPS[name](scratch, source)) });
  const { leaf } = await readChat(library, id);
  const [fork, trashed] = [await forkInLibrary(library, id, leaf), await forkInLibrary(library, id, leaf)];
  await deleteChats(library, [trashed]);
  expect(found('quince')).toEqual([source]);
  expect(await sentFrom(id)).toContain('quince');
  const before = await readChat(library, id);
  expect(transcriptOf(before.messages)).not.toContain('quince');

  const out = join(folder, 'out');
  for (const format of FILE_FORMATS)
    await exportChats(library, { ids: [id], format, out: join(out, format) });
  expect(textUnder(out)).not.toContain('quince');
  await importPaths(library, [join(out, 'json')]);
  expect((await readChat(library, id)).messages).toEqual(before.messages);

  await editChat(library, source, MARK);
  expect(await served('quince')).not.toContain('quince');
  expect(await sentFrom(id)).not.toContain('quince');
  await editChat(library, source, [{ type: 'set', fields: { private: false } }]);
  await deleteChats(library, [source]);
  expect(await sentFrom(fork)).not.toContain('quince');

  await eraseChats(library, [source]);
  for (const place of [library.root, library.home.cache]) expect(tracesIn(place, 'quince')).toBe('');
  await restoreChats(library, [trashed]);
  const after = await readChat(library, id);
  for (const merged of [
    mergeChat(after, before),
    mergeChat(before, after),
    mergeSince(before, before, after),
  ]) {
    expect(JSON.stringify(merged)).not.toContain('quince');
    expect(merged.messages).toHaveLength(after.messages.length);
  }
});

test('a quotation of a quotation, as the first release made, goes too, and other results stay', async () => {
  const { library, saying, quoting, sentFrom, found } = await audienceLibrary();
  const [source, other] = [await saying(['Cook quince first.']), await saying(['Pears keep.'])];
  const read = async (id) => ({ name: 'read_past_chat', ...(await readPastChat(library, ASKING, { id })) });
  const first = await quoting(await read(source));
  const second = await quoting({ ...(await read(first)), content: '# Herbs\n\ntool: Cook quince first.' });
  const unrelated = await quoting(await read(other));
  const foreign = await quoting({
    name: 'search_history',
    content: '{"results":[{"id":"7","title":"Figs"}]}',
  });
  await editChat(library, source, MARK);
  expect(await sentFrom(second)).toContain(LEFT_OUT);
  await deleteChats(library, [source]);
  await emptyTrash(library);
  expect(textUnder(library.root)).not.toContain('quince');
  expect(await sentFrom(unrelated)).toContain('Pears keep.');
  expect(found('figs')).toEqual([foreign]);
});

test('an export of all leaves private chats out and counts them, unless they are asked for', async () => {
  const { library, folder, saying } = await audienceLibrary();
  await saying(['pears']);
  const marked = await saying(['quince'], { private: true });
  await saying(['quince'], { project: 'Health' });
  await saying(['quince'], { kind: 'summary', summary_of: marked });
  await setProjectPrivate(library, 'health', true);
  const exporting = (name, request) =>
    exportChats(library, { format: 'markdown', out: join(folder, name), ...request });
  expect(await exporting('all')).toMatchObject({ exported: 1, leftOut: 3 });
  expect(textUnder(join(folder, 'all'))).not.toContain('quince');
  expect((await exporting('whole', { includePrivate: true })).exported).toBe(4);
  expect((await exporting('named', { ids: [marked] })).exported).toBe(1);
});

test.each([
  'Fix login\npassword: marmalade\nthen deploy',
  'Log in\nuser,password\nann,marmalade7\nthanks',
  `${'Please connect. '.repeat(2)}mysql://ann:marmalade-and-toast-for-two@db/shop`,
])('a secret in a first prompt is not handed out in the title: %j', async (prompt) => {
  const { library, chat } = await memoryLibrary();
  const { title, messages, leaf } = chatFrom({ history: historyOf(prompt, 'Done.') });
  const id = await chat({ title, messages, leaf });
  const answers = [
    await readChatPage(library, readInput.parse({ id })),
    await searchHistory(library, searchInput.parse({ query: 'done' })),
    await readPastChat(library, ASKING, { id }),
    await resumption(library, id),
  ];
  for (const answer of answers.map((each) => JSON.stringify(each))) {
    expect(answer).toContain('Done.');
    expect(answer).not.toContain('marmalade');
  }
});
