// The real llama.cpp, on the scripted model. Only its process is stood in for; e2e/embedded.spec.ts has that.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { generateText } from 'ai';
import * as fc from 'fast-check';
import { getLlama } from 'node-llama-cpp';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { chatting, PNG } from '../../features/chat/test-support';
import { scratchLibrary } from '../../store/test-support';
import { summarise } from '../summaries/summarise';
import { languageModel } from './language-model';
import { LocalModels } from './local-models';
import { engineInThisThread, GREETING, startHub, writeScriptedModel } from './test-support';

import { grammarOf, withoutBlanks } from './tool-grammar';

const SMALL = 'Qwen 3.5 0.8B';

async function computer({ memory = 16e9 } = {}) {
  const { folder, write } = await scratchLibrary();
  const file = writeScriptedModel(folder);
  const bytes = readFileSync(file);
  const hub = await startHub(bytes);
  onTestFinished(() => hub[Symbol.dispose]());
  const { engine, processes } = await engineInThisThread();
  let saved = [];
  const downloads = join(folder, 'models');
  const local = new LocalModels({
    engine,
    folder: downloads,
    hub: { address: hub.address, fetch },
    memory,
    saved: () => saved,
    save: (models) => (saved = models),
    onChange() {},
  });
  const offer = () => local.status().offers.find(({ id }) => id === SMALL);
  return { local, engine, processes, file, bytes, hub, write, downloads, offer };
}

async function withModel(options) {
  const machine = await computer();
  await machine.local.addFile(machine.file.replace('scripted.gguf', `${options?.model ?? 'scripted'}.gguf`));
  const chat = await chatting({
    kind: 'embedded',
    baseUrl: '',
    model: 'scripted',
    local: machine.local,
    ...options,
  });
  async function startEndless() {
    machine.processes[0].held = Promise.withResolvers();
    const id = await chat.start('#long');
    await chat.until(() => chat.turns.live()[0].message.content.includes('and on'));
    return id;
  }
  return { ...machine, ...chat, startEndless };
}

const needsEngine = ({ skip }) =>
  skip(!!process.env.WINEPREFIX, 'Under Wine, the engine’s build for Windows is not installed.');

describe('chatting', () => {
  beforeEach(needsEngine);

  test('streams a reply, counts it as free, and keeps reasoning apart', async () => {
    const { models, ask, events } = await withModel();
    expect(await models.list('p')).toMatchObject([{ id: 'scripted', contextWindow: 2048 }]);
    const reply = await ask('Hello');
    expect(reply).toMatchObject({ content: GREETING, usage: { output: 5, cost: 0 } });
    expect(reply.status).toBeUndefined();
    expect(events.filter(({ name }) => name === 'reply.delta').length).toBeGreaterThan(1);
    expect(await ask('#think')).toMatchObject({ reasoning: 'Weighing it up.', content: 'It is four.' });
  });

  test('with no reasoning effort, the model is not left to think', async () => {
    const { ask } = await withModel();
    const { reasoning = '', status } = await ask('#think', { settings: { effort: 'none' } });
    expect([reasoning, status]).toEqual(['', undefined]);
  });

  test('what leaves the focus leaves the engine too', async () => {
    const { ask, store } = await withModel();
    const { chat } = await ask('#think');
    const { id, content } = await ask('Again', { chat });
    expect(content).toBe('It is four.');
    await store.edit(chat, [{ type: 'focus', after: id }]);
    expect((await ask('Again', { chat })).content).toBe(GREETING);
  });

  test('Stop ends an endless reply, and one that waits behind it', async () => {
    const { startEndless, start, turns, replyIn, ask } = await withModel();
    const endless = await startEndless();
    const waiting = await start('Hello');
    await turns.stop(waiting);
    expect(turns.live()).toHaveLength(1);
    await turns.stop(endless);
    expect(await replyIn(endless)).toMatchObject({
      status: 'stopped',
      content: expect.stringContaining('and on'),
    });
    expect((await ask('Hello')).content).toBe(GREETING);
  });

  test('a reply that fills the window is cut short, and never makes room for itself', async () => {
    const { ask } = await withModel();
    const { status, error, usage } = await ask(`${'x'.repeat(1950)} #long`);
    expect([status, error]).toEqual(['interrupted', expect.stringContaining('length limit')]);
    expect(usage.input).toBeGreaterThan(1950);
    expect(usage.input + usage.output).toBeLessThan(2048);
  });

  // Our estimate is a quarter of this model's count, so it is the engine that has to refuse.
  test('a history that overflows is refused, and not cut', async () => {
    const { ask } = await withModel();
    const { chat } = await ask('x'.repeat(1200));
    expect(await ask('y'.repeat(1200), { chat })).toMatchObject({
      status: 'failed',
      error: expect.stringMatching(/^This is 2,4\d\d tokens.*2,048\. /),
    });
  });

  test('a history of several windows is summarised, in the pieces that the engine will take', async () => {
    const { ask, store, models, spendLog } = await withModel();
    const { chat } = await ask('Hello');
    const summary = await summarise(
      { store, models, spendLog },
      {
        chat,
        model: { provider: 'p', model: 'scripted' },
        messages: [{ role: 'user', content: 'Quinces like a wall. '.repeat(250) }],
        instruction: 'Summarise it.',
        signal: new AbortController().signal,
      },
    );
    expect(summary).toBe(GREETING);
  });

  test('a crash costs the reply in hand, and not the one that waits', async () => {
    const { startEndless, start, replyIn, processes } = await withModel();
    const endless = await startEndless();
    const waiting = await start('Hello');
    processes[0].kill();
    expect((await replyIn(waiting)).content).toBe(GREETING);
    expect(await replyIn(endless)).toMatchObject({
      status: 'failed',
      content: expect.stringContaining('and on'),
      error: expect.stringContaining('stopped unexpectedly'),
    });
  });

  test('says what is wrong with an image, and with a file that is damaged, gone or removed', async () => {
    const { ask, file, bytes, write, local } = await withModel();
    const files = [{ name: 'dot.png', media_type: 'image/png', bytes: PNG }];
    expect((await ask('Look', { files })).error).toMatch(/^dot.png cannot be sent/);
    write('scripted.gguf', bytes.subarray(0, -100));
    expect((await ask('Hello')).error).toMatch(/^scripted.gguf could not be loaded/);
    rmSync(file);
    expect((await ask('Hello')).error).toMatch(/^scripted is no longer at/);
    await local.remove('scripted');
    expect((await ask('Hello')).error).toMatch(/^scripted is not on this computer/);
  });

  test('answers an errand, then ends when idle', async () => {
    const { engine, file, processes } = await computer();
    expect(processes).toEqual([]);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const { text } = await generateText({
      model: languageModel(engine, 'scripted', { path: file, contextSize: 512 }),
      prompt: 'Add these',
      reasoning: 'none',
    });
    expect(text).toBe(GREETING);
    vi.advanceTimersByTime(4 * 60_000);
    expect(processes).toMatchObject([{ isAlive: true }]);
    vi.advanceTimersByTime(60_000);
    expect(processes).toMatchObject([{ isAlive: false }]);
  });

  test('a model that was not trained for tools gets the calls in its history as text', async () => {
    const { ask, store, engine } = await withModel();
    const { chat, id } = await ask('Add');
    const tool_calls = [{ id: 'c', name: 'add', arguments: '{}' }];
    await store.edit(chat, [
      {
        type: 'append',
        message: { id: 'a', parent: id, role: 'assistant', content: '', provider: 'p', tool_calls },
      },
      {
        type: 'append',
        message: { id: 'b', parent: 'a', role: 'tool', content: '5', name: 'add', tool_call_id: 'c' },
      },
    ]);
    const generate = vi.spyOn(engine, 'generate');
    await ask('Thanks', { chat });
    expect(generate.mock.lastCall[0].history.slice(1, 3)).toEqual([
      { type: 'model', response: [`${GREETING}\n\n[Called the tool add with {}]`] },
      { type: 'user', text: '[Result of the tool add]\n5' },
    ]);
  });
});

describe('tools', () => {
  beforeEach(needsEngine);

  test('a call is made, and the model goes on from its result, then and in later turns', async () => {
    const { ask, read, engine } = await withModel({ model: 'scripted-tools' });
    const generate = vi.spyOn(engine, 'generate');
    const { chat, content, status } = await ask('#note', { settings: { temperature: 0 } });
    expect([content, status]).toEqual(['That is done.', undefined]);
    expect((await read(chat)).messages.slice(1, 3)).toMatchObject([
      { content: '', tool_calls: [{ name: 'remember', arguments: '{"fact":"Quinces like a wall"}' }] },
      { role: 'tool', noted: [{ text: 'Quinces like a wall' }] },
    ]);
    await ask('Thanks', { chat });
    expect(generate.mock.lastCall[0].history.slice(-3)).toMatchObject([
      {
        response: [{ name: 'remember', params: { fact: 'Quinces like a wall' }, result: 'Noted.' }, content],
      },
      { text: 'Thanks' },
      { response: [] },
    ]);
  });

  test('a call that needs approval waits for it, and a refusal goes back to the model', async () => {
    const { start, until, turns, toolbox, replyIn, read } = await withModel({ model: 'scripted-tools' });
    const run = vi.fn();
    const schema = { type: 'object', properties: { fact: { type: 'string' } }, required: ['fact'] };
    const tool = {
      name: 'remember',
      label: 'Keep',
      schema,
      approval: { key: 'k', question: 'May it?' },
      run,
    };
    vi.spyOn(toolbox, 'offer').mockResolvedValue({ tools: [tool], problems: [] });
    const chat = await start('#note');
    await until(() => turns.live()[0].calling?.question);
    turns.approve(chat, turns.live()[0].calling.id, 'deny');
    expect((await replyIn(chat)).content).toBe('That is done.');
    expect((await read(chat)).messages[2]).toMatchObject({ role: 'tool', status: expect.any(String) });
    expect(run).not.toHaveBeenCalled();
  });

  test('the grammar allows what the schema does, and what was left out stays out', async () => {
    const llama = await getLlama({ build: 'never', skipDownload: true, gpu: false });
    const schema = {
      type: 'object',
      $defs: {
        node: {
          properties: { name: { type: 'string' }, next: { $ref: '#/$defs/node' } },
          required: ['name'],
        },
      },
      properties: {
        url: { type: 'string', format: 'uri', maxLength: 100_000 },
        count: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
        nodes: { type: ['array', 'null'], items: { $ref: '#/$defs/node' } },
        mode: { enum: ['a', 'b'] },
        extra: { type: 'object' },
        any: {},
      },
      required: ['url', 'count'],
    };
    const grammar = await llama.createGrammarForJsonSchema(grammarOf(schema));
    const meant = { url: 'x', count: null, nodes: [{ name: 'n' }], extra: { a: null }, any: [1] };
    const written = { ...meant, nodes: [{ name: 'n', next: null }], mode: null };
    expect(withoutBlanks(grammar.parse(JSON.stringify(written)), schema)).toEqual(meant);
    for (const wrong of [{ url: null }, { mode: 'c' }, { count: 'one' }])
      expect(() => grammar.parse(JSON.stringify({ ...written, ...wrong }))).toThrow();
  });
});

describe('a file on disk', () => {
  test('is refused unless it is a whole model', async () => {
    const { local, write, bytes } = await computer();
    const projector = Buffer.from(
      bytes.toString('latin1').replace('context_length', 'another_length'),
      'latin1',
    );
    for (const [content, complaint] of [
      ['', 'is not a GGUF model'],
      ['<html>Sign in to download</html>', 'is not a GGUF model'],
      [bytes.subarray(0, 300), 'is cut short'],
      [bytes.subarray(0, bytes.length / 2), 'is cut short'],
      [projector, 'is not a model that can chat'],
    ])
      await expect(local.addFile(write('bad.gguf', content))).rejects.toThrow(`bad.gguf ${complaint}`);
    await expect(local.addFile(`${write('bad.gguf', '')}.gone`)).rejects.toThrow('There is no file at');
    expect(local.list()).toEqual([]);
  });

  test('keeps its name when added again or moved, shares it with no other, and is never deleted', async () => {
    const { local, write, file, bytes } = await computer();
    const [twin, moved] = [write('twin/scripted.gguf', bytes), write('moved/scripted.gguf', '')];
    for (const path of [file, twin, file]) await local.addFile(path);
    renameSync(file, moved);
    await local.addFile(moved);
    expect(local.list().map(({ id, path }) => [id, path])).toEqual([
      ['scripted (2)', twin],
      ['scripted', moved],
    ]);
    await local.remove('scripted');
    expect([local.list().length, existsSync(moved)]).toEqual([1, true]);
  });
});

describe('downloading', () => {
  test.each([
    [2e9, [], undefined],
    [4e9, [SMALL], SMALL],
    [8e9, [SMALL, 'Qwen 3.5 4B'], 'Qwen 3.5 4B'],
    [16e9, [SMALL, 'Qwen 3.5 4B', 'Qwen 3.5 9B'], 'Qwen 3.5 4B'],
  ])(
    'offers what fits in %d bytes of memory, and asks the server nothing',
    async (memory, ids, suggested) => {
      const { local, hub } = await computer({ memory });
      const { offers } = local.status();
      expect(offers.map(({ id }) => id)).toEqual(ids);
      expect(offers.find(({ isSuggested }) => isSuggested)?.id).toBe(suggested);
      expect(hub.requests).toBe(0);
    },
  );

  test('wherever the connection is cut, the model is listed only once it is whole', async () => {
    const { local, hub, bytes, downloads } = await computer();
    const fault = fc.record({ cutAfter: fc.nat(bytes.length), ignoresRange: fc.boolean() });
    const property = fc.asyncProperty(fc.array(fault, { maxLength: 5 }), async (faults) => {
      hub.faults = [...faults];
      while (
        !(await local.download(SMALL).catch(({ message }) => expect(message).toMatch(/broke off/) && false))
      )
        expect(local.list()).toEqual([]);
      expect(readFileSync(local.list()[0].path).equals(bytes)).toBe(true);
      await local.remove(SMALL);
      expect(readdirSync(downloads)).toEqual([]);
    });
    await fc.assert(property, { numRuns: 20 });
  });

  test('Cancel keeps what has come, to resume from or to discard', async () => {
    const { local, hub, offer, downloads } = await computer();
    async function cancelAt(done) {
      hub.faults = [{ stallAfter: 1000 }];
      const downloading = local.download(SMALL);
      await vi.waitUntil(() => offer().progress.done === done, { timeout: 30_000, interval: 5 });
      await expect(local.download('Qwen 3.5 4B')).rejects.toThrow(`Wait for ${SMALL}`);
      local.cancel();
      expect(await downloading).toBe(false);
      expect(offer()).toMatchObject({ bytesKept: done, progress: undefined, problem: undefined });
    }
    await cancelAt(1000);
    await cancelAt(2000);
    expect(hub.starts).toEqual([0, 1000]);
    await local.remove(SMALL);
    expect(readdirSync(downloads)).toEqual([]);
  });

  test('a damaged download, a refusal and a full disk each leave nothing installed', async () => {
    const { local, hub, bytes, offer, downloads } = await computer();
    hub.faults = [{ bytes: Buffer.concat([bytes.subarray(0, -1), Buffer.of(1)]) }, { status: 403 }];
    await expect(local.download(SMALL)).rejects.toThrow('arrived damaged');
    await expect(local.download(SMALL)).rejects.toThrow('HTTP 403');
    hub.size = 9e15;
    await expect(local.download(SMALL)).rejects.toThrow('The disk is too full');
    expect(offer().problem).toMatch(/too full/);
    expect([local.list(), readdirSync(downloads), hub.starts]).toEqual([[], [], [0]]);
  });
});
