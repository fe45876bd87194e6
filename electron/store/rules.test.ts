// Any sequence of changes on two computers whose clocks disagree, against a model that only remembers what was
// said, what was chosen, and what is private.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { difference, intersection, memoize } from 'es-toolkit';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { viewOf } from '#shared/chat-view';
import { buildContext, focusAt } from '#shared/context/build-context';
import { exchangesOf } from '#shared/context/exchanges';
import { outlineOf } from '#shared/context/outline';
import { requestFor } from '#shared/context/request';
import { coverOf } from '#shared/context/summaries';
import { makeBrief } from '../features/agents/brief';
import { setMirror, updateMirror } from '../features/agents/mirror/update';
import { exportChats } from '../features/export/export-chats';
import { filesIn } from '../features/export/test-support';
import { readPastChat, searchPastChats } from '../features/past-chats/past-chats';
import { readChatPage, readInput } from '../features/past-chats/read-chat';
import { searchHistory, searchInput } from '../features/past-chats/search-history';
import { twoMachines } from '../features/sync/test-support';
import { chatgptConversation } from '../formats/test-support';
import { chatFileText } from './chats/codec';
import { emptyTrash } from './library/erase';
import { reconcile } from './library/reconcile';
import { editChat, readChat } from './library/save';
import { attachReply } from './replies/checkpoints';
import { editByHand, forkInLibrary, withClock } from './test-support';
import { deleteChats, restoreChats, trashedIds } from './trash/trash';

/** The choices that the model follows. Each is only ever given a new word, so its value tells who chose it. */
const CHOICES = {
  title: {
    of: (chat) => chat.title,
    byHand: (file, title) => Object.assign(file, { title }),
    edit: (title) => ({ type: 'set', fields: { title } }),
  },
  system: {
    of: (chat) => chat.settings?.system,
    byHand: (file, system) => Object.assign(file, { settings: { ...file.settings, system } }),
    edit: (system) => ({ type: 'settings', settings: { system } }),
  },
};

/** Each gets a machine, one of its chats, a new word and a number to choose by. It returns the texts that it added. */
const STEPS = {
  async send({ library }, chat, word) {
    await editChat(library, chat.id, [
      { type: 'settings', settings: { model: { provider: 'p', model: word } } },
      { type: 'prompt', message: { id: word, role: 'user', content: word } },
    ]);
    const message = { id: `re-${word}`, parent: word, role: 'assistant', content: `re-${word}` };
    await attachReply(library, { chat: chat.id, message });
    return [word, message.content];
  },
  async edit({ library }, chat, word, pick) {
    const replaces = pick(activePath(chat).filter(({ role }) => role === 'user')).id;
    await editChat(library, chat.id, [
      { type: 'prompt', message: { id: word, role: 'user', content: word }, replaces },
    ]);
    return [word];
  },
  branch: ({ library }, chat, _word, pick) =>
    change(library, chat, { type: 'show-branch', message: pick(chat.messages).id }),
  focus: ({ library }, chat, _word, pick) =>
    change(library, chat, focusAt(outlineOf(chat), pick(exchangesOf(activePath(chat))).start)),
  pin: ({ library }, chat, _word, pick) =>
    change(library, chat, { type: 'mark', message: pick(activePath(chat)).id, marks: { pinned: true } }),
  undo: ({ library }, chat) => change(library, chat, { type: 'undo', count: 1 }),
  redo: ({ library }, chat) => change(library, chat, { type: 'redo', count: 1 }),
  compact({ library, covered }, chat, word, pick) {
    const path = activePath(chat);
    const span = { start: 0, end: pick(exchangesOf(path)).end };
    covered.set(
      word,
      path.slice(0, span.end).map(({ content }) => content),
    );
    const summary = { id: word, text: word, time: new Date().toISOString(), ...coverOf(path, [span]) };
    return change(library, chat, { type: 'add-summary', summary });
  },
  async import({ importing, source }, _chat, word, pick) {
    // The source grows, or is cut short and goes another way.
    source.splice(pick([source.length, 1]), source.length, word);
    const file = [chatgptConversation('source', 'Imported', source)];
    const { failed, skipped } = await importing(file);
    expect(failed).toEqual([]);
    expect(await importing(file), 'a merge is idempotent').toMatchObject({ added: 0, updated: 0 });
    return skipped ? [] : [...source];
  },
  async choose(machine, chat, word, pick) {
    const [name, way] = pick(
      Object.keys(CHOICES).flatMap((each) => [
        [each, 'edit'],
        [each, 'byHand'],
      ]),
    );
    const { of, edit, byHand } = CHOICES[name];
    const { standing } = machine.about(chat.id);
    standing[name] = [...(standing[name] ?? []).filter((value) => value !== of(chat)), word];
    if (way === 'edit') await change(machine.library, chat, edit(word));
    else await editByHand(machine, chat.id, (file) => byHand(file, word));
  },
  async tag(machine, chat, word, pick) {
    const old = pick([undefined, ...(chat.tags ?? [])]);
    machine.about(chat.id).tags.set(old ?? word, !old);
    const tags = old ? difference(chat.tags, [old]) : [...(chat.tags ?? []), word];
    await change(machine.library, chat, { type: 'set', fields: { tags } });
  },
  async 'correct by hand'(machine, chat, word, pick) {
    const { id, content } = pick(activePath(chat));
    machine.replaced.add(content);
    await editByHand(machine, chat.id, ({ history }) =>
      Object.assign(
        history.find((each) => each.id === id),
        { content: word },
      ),
    );
    return [word];
  },
  async 'remove by hand'(machine, chat, _word, pick) {
    const path = activePath(chat);
    if (path.length < 2 || chat.messages.length > path.length) return;
    const { id, content } = pick(path);
    machine.replaced.add(content);
    await editByHand(machine, chat.id, (file) =>
      Object.assign(file, { history: file.history.filter((each) => each.id !== id) }),
    );
  },
  async 'make private'(machine, chat, _word, pick) {
    if (pick([true, false])) await change(machine.library, chat, { type: 'set', fields: { private: true } });
    else await editByHand(machine, chat.id, (file) => Object.assign(file, { private: true }));
  },
  async fork({ library, about }, chat) {
    about(await forkInLibrary(library, chat.id, chat.leaf)).origin = chat.id;
  },
  async 'back up or restore'(machine, _chat, _word, pick) {
    if (machine.backups.length === 0 || pick([true, false, false]))
      machine.backups.push(await machine.backUp());
    else await pick(machine.backups)();
  },
  async erase(machine) {
    for (const id of trashedIds(machine.library)) machine.about(id).wasErased = true;
    for (const text of trashedTexts(machine)) machine.replaced.add(text);
    await emptyTrash(machine.library);
  },
  delete: async ({ library }, chat) => void (await deleteChats(library, [chat.id])),
  restore: ({ library }) => restoreChats(library, trashedIds(library)),
  sync: async ({ sync }) => void (await sync()),
  async 'lose the index'({ library }) {
    // Windows lets nobody remove a database that is open.
    if (process.platform === 'win32') library.keeper.markDamaged();
    else rmSync(library.home.cache, { recursive: true });
    await reconcile(library);
  },
};

async function change(library, chat, edit) {
  await editChat(library, chat.id, [edit]).catch((error) => {
    if (!/nothing to (un|re)do/.test(error.message)) throw error;
  });
}

const textsOf = (chats) => chats.flatMap(({ messages }) => messages.map(({ content }) => content));

function trashedTexts({ library }) {
  return trashedIds(library).flatMap((id) => {
    const { history, branches = [] } = JSON.parse(
      readFileSync(join(library.root, 'trash', `${id}.json`), 'utf8'),
    );
    return [...history, ...branches].map(({ content }) => content);
  });
}

/** The next request holds each exchange that it should, whole or in a summary that is still true, and no other. */
function checkRequest(chat, covered) {
  const path = activePath(chat);
  const prompt = { id: 'next', parent: chat.leaf, role: 'user', content: 'next' };
  const { messages, sections } = requestFor({ ...chat, messages: [...chat.messages, prompt] }, 'next');
  const summarised = covered.get(sections?.[0].text.split('\n').at(-1)) ?? [];
  const { focus } = outlineOf(chat);
  expect(path.slice(0, summarised.length).map(({ content }) => content)).toEqual(summarised);
  const expected = exchangesOf(path).flatMap(({ start, end }) => {
    const members = path.slice(start, end);
    const [isExcluded, isPinned] = ['excluded', 'pinned'].map((mark) => members.some((each) => each[mark]));
    if (start < summarised.length)
      expect(isExcluded || end <= focus, 'a summary of what is left out').toBe(false);
    return !isExcluded && (isPinned || (end > focus && start >= summarised.length)) ? members : [];
  });
  expect(messages).toEqual([...expected, prompt]);
}

async function checkMachine(machine) {
  const { library, known, covered } = machine;
  expect(await reconcile(library), 'the index follows the files').toBe(0);
  const chats = await machine.chats();
  const present = [...textsOf(chats), ...trashedTexts(machine)];
  expect(difference([...known], [...present, ...machine.replaced]), 'history only grows').toEqual([]);
  for (const text of present) known.add(text);
  for (const chat of chats) {
    const { outline } = JSON.parse(library.index.view(chat.id));
    expect(buildContext(outline), 'the slider and the request agree').toEqual(
      buildContext(viewOf(chat).outline),
    );
    checkRequest(chat, covered);
    if (chat.private) machine.private.add(chat.id);
    expect(!!chat.private, 'what was private here stays so').toBe(machine.private.has(chat.id));
  }
  await checkAudiences(machine, chats);
}

/** Nothing that only a private chat says reaches an agent, another chat's model or an export of all. */
async function checkAudiences({ library, folder, about, private: marked }, chats) {
  const isPrivate = (id) => marked.has(id) || (about(id).origin && isPrivate(about(id).origin));
  const wordsOf = (some) => JSON.stringify(some).match(/word-\d+\./g) ?? [];
  const { hidden = [], open = [] } = Object.groupBy(chats, ({ id }) => (isPrivate(id) ? 'hidden' : 'open'));
  if (hidden.length === 0) return;
  const out = join(folder, 'exported');
  rmSync(out, { recursive: true, force: true });
  await exportChats(library, { format: 'json', out });
  await updateMirror(library);
  const asking = { from: '', longest: 30_000 };
  const answers = await Promise.allSettled([
    makeBrief(library, { budget: 30_000 }),
    ...['word', ''].flatMap((query) => [
      searchHistory(library, searchInput.parse({ query })),
      searchPastChats(library, asking, query),
    ]),
    ...chats.flatMap(({ id }) => [
      readChatPage(library, readInput.parse({ id })),
      readPastChat(library, asking, { id }),
    ]),
  ]);
  expect(answers.filter(({ status }) => status === 'rejected')).toHaveLength(2 * hidden.length);
  const written = [out, join(folder, 'mirror')]
    .filter(existsSync)
    .map((each) => Object.values(filesIn(each)).join());
  expect(intersection(wordsOf([answers, written]), difference(wordsOf(hidden), wordsOf(open)))).toEqual([]);
}

/** Each choice is one that nobody has replaced, and no tag was lost or came back. */
function checkChoices(chat, { standing, tags, wasErased }) {
  if (wasErased) return;
  for (const [name, values] of Object.entries(standing))
    expect(values, name).toContain(CHOICES[name].of(chat));
  expect(chat.tags ?? []).toEqual(expect.arrayContaining([...tags.keys()].filter((tag) => tags.get(tag))));
  expect(chat.tags?.filter((tag) => tags.get(tag) === false) ?? []).toEqual([]);
}

const names = [
  ...Object.keys(STEPS),
  'send',
  'compact',
  'import',
  'choose',
  'choose',
  'tag',
  'sync',
  'sync',
  'sync',
];
const HOUR = 3_600_000;
const plans = fc.array(fc.tuple(fc.nat(1), fc.constantFrom(...names), fc.nat(), fc.nat()), {
  minLength: 30,
  maxLength: 45,
});

test('any sequence of changes keeps the rules, and two machines converge', { timeout: 0 }, () =>
  fc.assert(
    fc.asyncProperty(plans, fc.constantFrom(HOUR, -HOUR), async (plan, skew) => {
      const { a, b, inTurn } = await twoMachines();
      const shared = {
        covered: new Map(),
        source: ['Hello'],
        replaced: new Set(),
        about: memoize(() => ({ standing: {}, tags: new Map() })),
      };
      const machines = [a, b].map((each) => ({
        ...each,
        ...shared,
        known: new Set(),
        private: new Set(),
        backups: [],
      }));
      for (const { library, folder } of machines) await setMirror(library, join(folder, 'mirror'));
      await a.start('Ours', 'first', 'second');
      await inTurn(a, b);

      for (const [number, [who, name, which, choice]] of plan.entries()) {
        const machine = machines[who];
        const rows = machine.rows();
        const id = rows[which % rows.length]?.id ?? (await machine.start('Another', `start-${number}`));
        const pick = (list) => list[choice % list.length];
        const chat = await readChat(machine.library, id);
        const added = await withClock(who * skew, () => STEPS[name](machine, chat, `word-${number}.`, pick));
        for (const text of added ?? []) machine.known.add(text);
        await checkMachine(machine);
      }

      // A chat that comes back from one machine's Trash brings its news only in the second round.
      await inTurn(a, b, a, b);
      for (const machine of machines) await checkMachine(machine);
      const [ours, theirs] = [await a.chats(), await b.chats()].map((chats) =>
        chats.map(chatFileText).sort(),
      );
      expect(ours).toEqual(theirs);
      for (const chat of await a.chats()) checkChoices(chat, shared.about(chat.id));
    }),
    { numRuns: Number(process.env.BACKSCROLL_TEST_RUNS ?? 3), endOnFailure: true },
  ),
);
