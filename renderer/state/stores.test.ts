// The page's stores together, over a stand-in for the main process whose answers a test can hold back.
import { beforeEach, expect, test, vi } from 'vitest';
import { EMPTY_DRAFT } from '#shared/chat/draft';

const { notify } = vi.hoisted(() => ({ notify: vi.fn() }));
vi.mock('../ui/Toasts', () => ({ notify, notifyFailure: notify, leaveErrorsBehind() {} }));

vi.mock('./errands', () => ({}));

const [A, B, MADE] = ['a', 'b', 'c'].map((letter) => letter.repeat(16));
const MODEL = { provider: 'local', model: 'small' };
const FILE = { name: 'notes.txt', media_type: 'text/plain', text: 'Notes', bytes: new Uint8Array(1) };

let [main, calls, disk, chats, page] = [{}, [], {}, {}, {}];
let emit = (_name, _payload) => {};

/** A page that has just loaded. The disk is as the last one left it. */
async function start() {
  vi.resetModules();
  vi.stubGlobal('window', {
    addEventListener() {},
    backscroll: {
      listen(listener) {
        emit = listener;
      },
      async call(name, input) {
        calls.push({ name, input });
        try {
          return { value: await main[name]?.(input) };
        } catch (error) {
          return { error: error.message };
        }
      },
    },
  });
  page = {
    ...(await import('./open-chat')),
    ...(await import('./live-replies')),
    ...(await import('./turn')),
    ...(await import('./temporary')),
    ...(await import('./drafts')),
    ...(await import('./submit')),
  };
  (await import('./api')).listenToMain();
  page.followChats();
  page.followReplies();
  page.useOpened.subscribe(({ chat }, left) => page.offerWayBack(chat.getState(), left.chat.getState()));
  await page.openFirstChat();
}

beforeEach(async () => {
  notify.mockClear();
  vi.stubGlobal('location', { hash: '#main' });
  vi.stubGlobal('document', { querySelector() {} });
  vi.stubGlobal('matchMedia', () => ({ addEventListener() {} }));
  vi.stubGlobal('requestAnimationFrame', () => 1);
  vi.stubGlobal('cancelAnimationFrame', () => {});
  [calls, disk, chats] = [[], {}, { [A]: {}, [B]: {} }];
  main = {
    'settings.get': () => ({ defaultModel: MODEL, modelOverrides: {} }),
    'providers.list': () => [{ id: MODEL.provider }],
    'providers.describe': () => ({ id: MODEL.model }),
    'context.sections': () => [],
    'library.status': () => ({}),
    'library.unreadable': () => [],
    'chat.messages': () => [],
    'chat.view': ({ id }) =>
      chats[id] &&
      JSON.stringify({ head: { id }, outline: { messages: [], focus: 0 }, totals: {}, ...chats[id] }),
    'draft.get': ({ key }) => ({ ...EMPTY_DRAFT, ...disk[key] }),
    'draft.set': ({ key, change }) => Object.assign(disk, { [key]: { ...disk[key], ...change } }),
    'reply.send'({ chat = MADE, temporary }) {
      chats[chat] ??= { isTemporary: temporary || undefined };
      return { chat };
    },
  };
  await start();
});

/** Holds back the next such call, until it is let go or failed. */
function hold(name) {
  const [answer, gate, reached] = [main[name], Promise.withResolvers(), Promise.withResolvers()];
  main[name] = (input) => {
    main[name] = answer;
    reached.resolve();
    return gate.promise.then(() => answer?.(input));
  };
  return { reached: reached.promise, letGo: gate.resolve, fail: (why) => gate.reject(new Error(why)) };
}

const open = () => page.openChatNow();
const draft = () => page.draftOf(page.openDraftOwner());
const type = (text, files = []) => page.setDraft(page.openDraftOwner(), { text, files });
const inputsOf = (wanted) => calls.filter(({ name }) => name === wanted).map(({ input }) => input);
const settled = () =>
  vi.waitFor(() => expect(Object.values(page.useSending.getState()).filter(Boolean)).toEqual([]));
const liveIn = (chat, id = 'reply') => ({
  chat,
  turn: id,
  message: { id, parent: 'prompt', role: 'assistant', content: '' },
});

async function sendSlowly(text, files = []) {
  const sending = hold('reply.send');
  type(text, files);
  page.submit();
  await sending.reached;
  return sending;
}

test('a new chat’s settings stay with its draft through a switch and a restart, and go with its prompt', async () => {
  const settings = { memory: false, system: 'Be brief', files: [{ path: '/notes.md' }] };
  await page.changeSettings(settings);
  type('Hello');
  await page.openChat({ chat: A });
  await page.openChat({});
  expect(open().newSettings).toEqual(settings);
  await start();
  page.submit();
  await settled();
  expect(inputsOf('reply.send')).toMatchObject([{ text: 'Hello', settings }]);
  await page.openChat({});
  expect([open().newSettings, disk.new]).toEqual([{}, EMPTY_DRAFT]);
});

test('a switch with nothing typed under it does not outlast a restart', async () => {
  await page.openChat({ settings: { model: MODEL } });
  await start();
  expect(open().newSettings).toEqual({});
});

test('a prompt that fails in the background reports in its own chat, apart from what was typed since', async () => {
  await page.openChat({ chat: A });
  const sending = await sendSlowly('First', [FILE]);
  type('Second');
  await page.openChat({ chat: B });
  sending.fail('The disk is full.');
  await settled();
  expect(page.useProblems.getState()).toEqual({ [A]: ['Not sent. The disk is full.'] });
  expect(draft()).toEqual(EMPTY_DRAFT);
  await page.openChat({ chat: A });
  expect(draft()).toMatchObject({ text: 'Second', setAside: [{ text: 'First', files: [FILE] }] });
  page.putInBox(page.openDraftOwner(), draft().setAside[0]);
  expect(draft()).toMatchObject({ text: 'First', files: [FILE], setAside: [{ text: 'Second' }] });
});

test('a prompt that is on its way when the app ends is found again, and so is the next one', async () => {
  await sendSlowly('First');
  type('Second');
  await start();
  expect(draft()).toMatchObject({ text: 'Second', setAside: [{ text: 'First' }] });
});

test('what is typed or switched while a chat is being made goes into it, and Enter says why it waits', async () => {
  const sending = await sendSlowly('First');
  type('Second');
  await page.changeSettings({ memory: false });
  expect(page.submit()).toBe(false);
  expect(page.useProblems.getState().new).toEqual([page.BUSY]);
  sending.letGo();
  await settled();
  expect(inputsOf('chat.edit')).toEqual([
    { id: MADE, edit: { type: 'settings', settings: { memory: false } } },
  ]);
  expect([open().view.head.id, disk[MADE].text, disk.new]).toEqual([MADE, 'Second', EMPTY_DRAFT]);
});

test('a temporary chat’s first prompt outlasts a switch, unsent or on its way, and never reaches the disk', async () => {
  await page.startTemporaryChat();
  await page.changeSettings({ system: 'quokka' });
  type('quokka one');
  await page.openChat({ chat: A });
  await notify.mock.lastCall[1].undo();
  expect([page.isTemporary(), draft().text, open().newSettings]).toEqual([
    true,
    'quokka one',
    { system: 'quokka' },
  ]);

  const sending = await sendSlowly('quokka one');
  await page.openChat({ chat: A });
  sending.letGo();
  await settled();
  expect(open().view.head.id).toBe(A);
  await notify.mock.lastCall[1].undo();
  expect(open().view.head.id).toBe(MADE);
  page.setEdit(page.openDraftOwner(), 'prompt 1', { text: 'quokka two' });
  expect(JSON.stringify([inputsOf('draft.set'), inputsOf('prompts.record')])).not.toContain('quokka');
});

test('a draft from the other window does not run into the one that is here', async () => {
  type('Here');
  await page.openChat({ draft: { ...EMPTY_DRAFT, text: 'There', settings: { memory: false } } });
  expect(draft()).toMatchObject({ text: 'There', setAside: [{ text: 'Here' }] });
  expect(open().newSettings).toEqual({ memory: false });
});

test('of two chats asked for, the later opens, and a late draft does not replace newer typing', async () => {
  const slow = hold('chat.view');
  const first = page.openChat({ chat: A });
  await page.openChat({ chat: B });
  slow.letGo();
  await first;
  expect(open().view.head.id).toBe(B);

  main['draft.get'] = () => {
    type('Newer');
    return { ...EMPTY_DRAFT, text: 'Older' };
  };
  await page.openChat({ chat: B });
  expect(draft().text).toBe('Newer');
});

test('a chat stays open while its file has a typo, and closes once it is deleted', async () => {
  await page.openChat({ chat: A });
  chats[A] = undefined;
  main['library.unreadable'] = () => [{ path: `chats/${A}.json`, problem: 'A comma is missing.' }];
  await page.refreshChat();
  expect(open()).toMatchObject({ view: { head: { id: A } }, unreadable: expect.stringContaining('comma') });
  chats[A] = {};
  await page.refreshChat();
  expect(open().unreadable).toBeUndefined();
  chats[A] = undefined;
  main['library.unreadable'] = () => [];
  await page.refreshChat();
  expect(open().view).toBeUndefined();
});

test('two chats can be on show at once, each following its own news', async () => {
  await page.openChat({ chat: A });
  const other = await page.fetchChat({ chat: B });
  page.show(other);
  chats[B] = { totals: { cost: 1 } };
  emit('library.changed', { type: 'chats', ids: [B] });
  await vi.waitFor(() => expect(other.getState().view.totals).toEqual({ cost: 1 }));
  await page.editChat({ type: 'undo', count: 1 }, other);
  expect([inputsOf('chat.edit')[0].id, open().view.head.id, open().view.totals]).toEqual([B, A, {}]);
});

test('Retry stops a silent reply first, and asks once however often it is pressed', async () => {
  await page.openChat({ chat: A });
  emit('reply.state', liveIn(A));
  await Promise.all([page.answerAgain(page.opened(), 'prompt'), page.answerAgain(page.opened(), 'prompt')]);
  expect(calls.map(({ name }) => name).filter((name) => name.startsWith('reply.'))).toEqual([
    'reply.stop',
    'reply.retry',
  ]);
});

test('the end of one reply does not take the next with it, and a failed read does not leave one live', async () => {
  await page.openChat({ chat: A });
  emit('reply.state', liveIn(A, 'first'));
  const slow = hold('chat.view');
  emit('reply.ended', { chat: A, turn: 'first' });
  emit('reply.state', liveIn(A, 'second'));
  slow.letGo();
  await page.refreshChat();
  await page.refreshChat();
  expect(page.replyIn(page.useLiveReplies.getState(), A).message.id).toBe('second');

  main['chat.view'] = () => Promise.reject(new Error('The index is busy.'));
  emit('reply.ended', { chat: A, turn: 'second' });
  await vi.waitFor(() => expect(page.useLiveReplies.getState()).toEqual({}));
});
