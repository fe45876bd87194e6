// Any sequence of changes on two machines, against a model that only remembers what was said.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { difference } from 'es-toolkit';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { viewOf } from '#shared/chat/view';
import { buildContext, focusAt } from '#shared/context/build-context';
import { exchangesOf } from '#shared/context/exchanges';
import { outlineOf } from '#shared/context/outline';
import { coverOf } from '#shared/context/summaries';
import { attachReply } from '../chat/checkpoints';
import { requestFor } from '../chat/request/request';
import { chatgptConversation } from '../formats/test-support';
import { twoMachines } from '../sync/test-support';
import { chatFileText } from './codec';
import { reconcile } from './reconcile';
import { editChat, readChat } from './save';
import { deleteChats, restoreChats, trashedIds } from './trash';

/** Each gets a machine, one of its chats, a new word and a number to choose by. It returns the texts that it added. */
const STEPS = {
  async send({ library }, chat, word) {
    await editChat(library, chat.id, [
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
  delete: async ({ library }, chat) => void (await deleteChats(library, [chat.id])),
  restore: ({ library }) => restoreChats(library, trashedIds(library)),
  sync: async ({ sync }) => void (await sync()),
  async 'lose the index'({ library }) {
    rmSync(library.home.cache, { recursive: true });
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
  expect(difference([...known], present), 'history only grows').toEqual([]);
  for (const text of present) known.add(text);
  for (const chat of chats) {
    const { outline } = JSON.parse(library.index.view(chat.id));
    expect(buildContext(outline), 'the slider and the request agree').toEqual(
      buildContext(viewOf(chat).outline),
    );
    checkRequest(chat, covered);
  }
}

const names = [...Object.keys(STEPS), 'send', 'compact', 'import'];
const plans = fc.array(fc.tuple(fc.nat(1), fc.constantFrom(...names), fc.nat(), fc.nat()), {
  minLength: 30,
  maxLength: 45,
});

test('any sequence of changes keeps the rules, and two machines converge', { timeout: 0 }, () =>
  fc.assert(
    fc.asyncProperty(plans, async (plan) => {
      const { a, b, inTurn } = await twoMachines();
      const shared = { covered: new Map(), source: ['Hello'] };
      const machines = [a, b].map((each) => ({ ...each, ...shared, known: new Set() }));
      await a.start('Ours', 'first', 'second');
      await inTurn(a, b);

      for (const [number, [who, name, which, choice]] of plan.entries()) {
        const machine = machines[who];
        const rows = machine.rows();
        const id = rows[which % rows.length]?.id ?? (await machine.start('Another', `start-${number}`));
        const pick = (list) => list[choice % list.length];
        const added = await STEPS[name](
          machine,
          await readChat(machine.library, id),
          `word-${number}.`,
          pick,
        );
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
    }),
    { numRuns: Number(process.env.BACKSCROLL_TEST_RUNS ?? 3), endOnFailure: true },
  ),
);
