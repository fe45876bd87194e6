import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { applyEdit } from '#shared/chat-edit';
import { buildContext, focusAt } from '#shared/context/build-context';
import { focusThatFits, planCompaction } from '#shared/context/compaction';
import { exchangesOf } from '#shared/context/exchanges';
import { outlineOf } from '#shared/context/outline';
import { requestFor } from '#shared/context/request';
import { coverOf } from '#shared/context/summaries';
import { summaryRoom } from '#shared/context/summary-room';
import { toModelPrompt } from '../../../models/request/model-messages';
import { measure } from '../../../models/request/request';
import { exchangeAround, transcriptOf } from '../../../models/summaries/transcript-text';
import { chatFrom, historyOf } from '../../../store/test-support';
import { Requests } from './requests';

let clock = Date.parse('2027-01-01T00:00:00Z');
const edited = (chat, ...edits) =>
  edits.reduce((each, edit) => applyEdit(each, edit, new Date(clock++).toISOString()), chat);
const wordsIn = (text) => text.match(/w\d+w/g) ?? [];

/** What a user can do. Each message has a word of its own, and a summary repeats the words that it read. */
const STEPS = {
  say(chat, { role, size }) {
    const id = `w${chat.messages.length}w`;
    return edited(chat, {
      type: 'append',
      message: { id, parent: chat.leaf, role, content: id + ' x'.repeat(size) },
    });
  },
  branch(chat, { at }) {
    const id = `w${chat.messages.length}w`;
    return edited(chat, { type: 'prompt', replaces: at.id, message: { id, role: 'user', content: id } });
  },
  back: (chat, { n }) =>
    edited(chat, { type: 'show-branch', message: chat.messages[n % chat.messages.length].id }),
  exclude: (chat, { at }) =>
    edited(chat, { type: 'mark', message: at.id, marks: { excluded: !at.excluded } }),
  pin: (chat, { at }) => edited(chat, { type: 'mark', message: at.id, marks: { pinned: !at.pinned } }),
  focus: (chat, { n }) => edited(chat, focusAt(outlineOf(chat), n % 6)),
  rewrite: (chat, { at }) => ({
    ...chat,
    messages: chat.messages.map((each) => (each === at ? { ...each, content: 'Erased' } : each)),
  }),
  compact(chat, { limit }) {
    const plan = planCompaction(outlineOf(chat), { limit });
    if (!plan) return chat;
    const path = activePath(chat);
    const read = plan.unread.flatMap(({ start, end }) =>
      path.slice(start, end).map(({ content }) => content),
    );
    const text = `Gist ${wordsIn([buildContext(outlineOf(chat)).summary?.text, ...read].join()).join(' ')}`;
    const summary = {
      id: `s${clock}`,
      text,
      time: new Date(clock).toISOString(),
      ...coverOf(path, plan.covers),
    };
    return edited(chat, { type: 'add-summary', summary });
  },
};

const anyLimit = fc.integer({ min: 50, max: 1500 });
const anyStep = fc.record({
  step: fc.oneof(
    { arbitrary: fc.constant('say'), weight: 5 },
    { arbitrary: fc.constant('compact'), weight: 2 },
    { arbitrary: fc.constantFrom(...Object.keys(STEPS)), weight: 3 },
  ),
  role: fc.constantFrom('user', 'user', 'assistant', 'assistant', 'tool', 'system'),
  size: fc.nat(200),
  n: fc.nat(99),
  limit: anyLimit,
});
const anyUsedChat = fc.array(anyStep, { maxLength: 50, size: 'max' }).map((steps) =>
  steps.reduce(
    (chat, { step, ...given }) => {
      const path = activePath(chat);
      return STEPS[step](chat, { ...given, at: path[given.n % path.length] });
    },
    chatFrom({ history: historyOf('First') }),
  ),
);

test('whatever the user has done: never over budget, never an excluded word, always a valid request', async () => {
  const requests = new Requests({}, undefined, []);
  let withSummary = 0;
  await fc.assert(
    fc.asyncProperty(anyUsedChat, anyLimit, async (chat, limit) => {
      const asked = edited(chat, { type: 'prompt', message: { id: 'next', role: 'user', content: 'Next' } });
      const context = buildContext(outlineOf(chat), { limit, fixed: 5 });
      const request = await requests.whole(requestFor(asked, 'next'));
      const measured = () => measure(request, { id: 'model', contextWindow: limit });
      if (context.overflows) expect(measured).toThrow('has room for');
      else expect([measured(), measured() <= limit]).toEqual([context.tokens, true]);

      const path = activePath(chat);
      const wanted = exchangesOf(path).flatMap(({ start, end }) => {
        const members = path.slice(start, end);
        const isWanted = end > outlineOf(chat).focus || members.some(({ pinned }) => pinned);
        return isWanted && !members.some(({ excluded }) => excluded) ? members : [];
      });
      const prompt = await toModelPrompt(request, { accepts: () => false });
      expect(new Set(wordsIn(JSON.stringify(prompt)))).toEqual(
        new Set(wanted.flatMap(({ content }) => wordsIn(content))),
      );

      expect(prompt.messages.map(({ role }) => role[0]).join('')).toMatch(/^u(au)*$/);
      if (context.summary) withSummary++;
    }),
    { numRuns: 300 },
  );
  expect(withSummary).toBeGreaterThan(30);
});

test('a planned summary, and the focus that is offered instead, each make the request fit', () => {
  fc.assert(
    fc.property(anyUsedChat, anyLimit, (chat, limit) => {
      const outline = outlineOf(chat);
      const plan = planCompaction(outline, { limit });
      const summaries = plan && [
        { covers: plan.covers, tokens: summaryRoom({ contextWindow: limit }).answer },
      ];
      if (plan) expect(buildContext({ ...outline, summaries }, { limit }).overflows).toBe(false);
      const focus = focusThatFits(outline, { limit });
      if (focus !== undefined)
        expect(buildContext({ ...outline, summaries: [], focus }, { limit }).overflows).toBe(false);
    }),
  );
});

test('undo walks backwards over active exchanges, and redo retraces it before any older exclusion', () => {
  let chat = chatFrom({ history: historyOf('a', 'A', 'b', 'B', 'c', 'C', 'd', 'D') });
  chat = edited(chat, { type: 'mark', message: chat.messages[4].id, marks: { excluded: true } });
  const after = (type, count = 1) => {
    chat = edited(chat, { type, count });
    const { send } = buildContext(outlineOf(chat));
    return chat.messages.flatMap(({ id, content }) => (send.includes(id) ? content : [])).join('');
  };
  expect([after('undo'), after('undo'), after('redo'), after('redo')]).toEqual([
    'aAbB',
    'aA',
    'aAbB',
    'aAbBdD',
  ]);
  expect(() => after('undo', 4)).toThrow('only 3 exchanges');
  expect(after('undo', 3)).toBe('');
  expect(() => after('undo')).toThrow('nothing to undo');
  expect([after('redo'), after('redo', 2), after('redo')]).toEqual(['aA', 'aAbBdD', 'aAbBcCdD']);
  expect(() => after('redo')).toThrow('nothing to redo');
});

test('a past exchange is found from any of its messages, on any branch', () => {
  const first = chatFrom({ title: 'Old', history: historyOf('a', 'A', 'b', 'B') });
  const [, , prompt, reply] = first.messages;
  const chat = edited(first, {
    type: 'prompt',
    replaces: prompt.id,
    message: { id: 'c', role: 'user', content: 'c' },
  });
  for (const { id } of [prompt, reply])
    expect(transcriptOf(exchangeAround(chat, id))).toBe('User: b\n\nAssistant: B');
  expect(transcriptOf(exchangeAround(chat, null))).toBe('User: c');
});
