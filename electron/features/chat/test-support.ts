import { LLMock } from '@copilotkit/aimock';
import { onTestFinished, vi } from 'vitest';
import { baseUrlFrom } from '#shared/models/kinds';
import { Models } from '../../models/models';
import { SpendLog } from '../../models/spend-log';
import { removeCheckpoint, writeCheckpoint } from '../../store/replies/checkpoints';
import { scratchLibrary, storeOver } from '../../store/test-support';
import { memoryFunctions } from '../memory/worker-functions';
import { Checks } from './checks';
import { Requests } from './request/requests';
import { toolsOver } from './tools/test-support';
import { Turns } from './turns';

export const KEY = 'planted-key';
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==',
  'base64',
);

export async function startMock() {
  const mock = await LLMock.create({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => {
    // Or closing waits four seconds for the spare connection that fetch opens after an abort.
    mock.serverInstance.server.closeAllConnections();
    return mock.stop();
  });
  return mock;
}

export const addressOn = (mock, kind) =>
  baseUrlFrom(kind === 'compatible' ? `${mock.url}/v1` : mock.url, kind);

/** An `answer` under which the first reply stalls after so many lines, however quick the server is. */
export function stallingAfter(lines) {
  let isFirst = true;
  return async ({ url, body }, init) => {
    if (!isFirst || !body || url.pathname.endsWith('/show')) return undefined;
    isFirst = false;
    const response = await fetch(url, init);
    let left = lines;
    const stall = new TransformStream({
      start: (stream) => init.signal.addEventListener('abort', () => stream.error(init.signal.reason)),
      transform(bytes, stream) {
        for (const line of Buffer.from(bytes)
          .toString()
          .split(/(?<=\n)/))
          if (left-- > 0) stream.enqueue(Buffer.from(line));
      },
    });
    return new Response(response.body.pipeThrough(stall, { preventClose: true }), response);
  };
}

/** The real turn loop over a real library. `answer` may stand in for the server, or return nothing to let it answer. */
export async function chatting({
  kind,
  baseUrl,
  model,
  overrides = {},
  titles = false,
  local,
  sections = () => [],
  answer = () => undefined,
  makeRoom = async () => false,
  isChecked = false,
}) {
  const { library, rows } = await scratchLibrary();
  const sent = [];
  const events = [];
  const recording = async (url, init = {}) => {
    const request = {
      url: new URL(url),
      headers: new Headers(init.headers),
      body: init.body && JSON.parse(init.body),
    };
    if (request.body && !request.url.pathname.endsWith('/show')) sent.push(request);
    return (await answer(request, init)) ?? fetch(url, init);
  };
  const provider = { id: 'p', name: 'Acme', kind, baseUrl };
  const models = new Models(
    () => ({ provider, key: KEY, fetch: recording, local }),
    () => ({ [`p/${model}`]: overrides }),
  );
  const store = storeOver(library);
  const checkpoints = {
    write: (reply) => writeCheckpoint(library, reply),
    remove: (reply) => removeCheckpoint(library, reply),
  };
  const spendLog = new SpendLog(library.home);
  const emit = (name, payload) => events.push({ name, ...structuredClone(payload) });
  const requests = new Requests(
    store,
    models,
    [(chat, info, prompts) => sections(chat, info, library, prompts)],
    async (messages) => memoryFunctions.vetQuotations(library, messages),
  );
  const tools = toolsOver(library);
  const real = new Checks({
    store,
    models,
    spendLog,
    requests,
    takesNotes: async () => false,
    note: async () => {},
  });
  // Most tests are of what happens once a request is made, as when a size was wrong.
  const checks = isChecked ? real : { before: async () => true, betweenSteps: makeRoom };
  const turns = new Turns({
    toolbox: tools.toolbox,
    store,
    checkpoints,
    requests,
    models,
    spendLog,
    emit,
    checks,
    wantsTitles: () => titles,
  });
  onTestFinished(() => turns.close());

  const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 5 });
  const read = (chat) => store.read(chat);
  const start = async (text, { settings, ...more } = {}) =>
    (
      await turns.send({
        text,
        files: [],
        settings: { ...settings, model: { provider: 'p', model } },
        ...more,
      })
    ).chat;
  async function replyIn(chat) {
    await until(() => turns.live().length === 0);
    return { chat, ...(await read(chat)).messages.at(-1) };
  }
  const ask = async (text, more) => replyIn(await start(text, more));
  return {
    library,
    ...tools,
    requests,
    turns,
    models,
    spendLog,
    store,
    rows,
    sent,
    events,
    until,
    read,
    start,
    replyIn,
    ask,
  };
}
