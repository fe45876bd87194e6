import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { coded } from '#shared/base/errors';
import { estimateTokens } from '#shared/context/tokens';
import { Embedder } from '../../models/meaning/embedder';
import { install, isInstalled, landmarksIn, modelFolder, weightsIn } from '../../models/meaning/model-files';
import { meantBy } from '../../search/query';
import { search } from '../../search/search';
import { libraryOf } from '../../search/test-support';
import { emptyTrash } from '../../store/library/erase';
import { gistsOf } from '../../store/meaning/gists';
import { discardVectors, vectorsAt, vectorsOf } from '../../store/meaning/vectors';
import { editByHand, filesHolding, historyOf, scratchLibrary } from '../../store/test-support';
import { deleteChats } from '../../store/trash/trash';
import { Lock } from '../../system/lock';
import { settingsFile } from '../../system/settings-file';
import { recall } from '../past-chats/recall';
import { searchHistory } from '../past-chats/search-history';
import { BackgroundEmbedding } from './background';
import { meaningOf } from './meaning';
import { disableMeaning } from './switch';
import { meaningFor, relatedChats } from './with-meaning';

const CHATS = {
  Orders: {
    date: '2026-04-15T12:00:00Z',
    project: 'shop',
    texts: ['RabbitMQ or Kafka for the order events?', 'Go with RabbitMQ: your volume is small.'],
  },
  'Spring Security': {
    date: '2026-10-01T12:00:00Z',
    texts: ['Configure Spring Security with JWT', 'Add a filter chain.'],
  },
  Sourdough: [
    'My loaf is dense and never rises',
    'Feed the starter twice a day, and proof it somewhere warm.',
  ],
  Focaccia: ['How wet should the dough be?', 'About 80% water. Bake it in an oiled tray.'],
  Knee: ['It hurts below my kneecap after jogging', 'Rest for a week, then shorten your stride.'],
  Socket: ['The browser says ERR_CONNECTION_RESET on upload', 'Raise client_max_body_size in nginx.'],
  Network: ['My connection keeps being reset and uploads fail with an error', 'Restart the router.'],
};

const models = process.env.BACKSCROLL_TEST_MODELS;
const embedder = new Embedder(modelFolder({ models: models ?? '' }));

async function embedded(chats = CHATS) {
  const scratch = await libraryOf(chats);
  const { library } = scratch;
  library.home.models = models;
  settingsFile(library.home, 'meaning').store = { enabled: true };
  const texts = [];
  const model = { embed: (text) => texts.push(text) && embedder.embed(text) };
  const meaning = meaningOf(library, model);
  /** Returns the texts that it had to embed. */
  async function catchUp(signal = new AbortController().signal) {
    texts.length = 0;
    await meaning.embedLibrary({ threads: 1, signal });
    return [...texts];
  }
  const first = await catchUp();
  const find = async (query) =>
    search(library.index, query, {}, 10, 'best', (await meaningFor(library, query)).likeness).hits;
  return {
    ...scratch,
    ...{ meaning, model, catchUp, first, find },
    titles: async (query) => (await find(query)).map(({ title }) => title),
    idOf: (name) => scratch.rows().find(({ title }) => title === name).id,
  };
}

describe.skipIf(!models)('with the real embedding model', { timeout: 120_000 }, () => {
  test('a chat is found in other words and languages, and nonsense finds nothing', async () => {
    const { titles, find } = await embedded();
    expect((await titles('Which message broker did I pick?'))[0]).toBe('Orders');
    for (const query of [
      'leg pain from running',
      'Knieschmerzen beim Laufen',
      '跑步后膝盖疼',
      'болит колено после бега',
    ])
      expect((await titles(query))[0], query).toBe('Knee');
    expect((await find('leg pain from running'))[0].snippet).toMatch(/kneecap|stride/);
    for (const query of ['xqzv blorft wknp', 'asdfghjkl', 'ERR_NO_SUCH_THING', '"leg pain"'])
      expect(await titles(query), query).toEqual([]);
  });

  test('a season is a time, whatever else has its name', async () => {
    const may = new Date(new Date().getFullYear() - 1, 4, 1);
    const { titles } = await embedded({
      ...CHATS,
      Orders: { ...CHATS.Orders, date: may.toISOString() },
      'Spring Security': {
        date: new Date(may.getFullYear(), 10, 1).toISOString(),
        texts: ['Which Spring Security filter should I pick?', 'Pick the last one, and log its message.'],
      },
    });
    expect((await titles(`Which message broker did I pick in spring ${may.getFullYear()}?`))[0]).toBe(
      'Orders',
    );
  });

  test('exact words come first, and filters and operators hold', async () => {
    const { titles } = await embedded();
    expect((await titles('upload fails with ERR_CONNECTION_RESET'))[0]).toBe('Socket');
    expect((await titles('oiled tray'))[0]).toBe('Focaccia');
    expect(await titles('baking bread at home')).toEqual(expect.arrayContaining(['Sourdough', 'Focaccia']));
    expect(await titles('baking bread at home -starter')).not.toContain('Sourdough');
    expect(await titles('baking bread at home "the starter"')).toEqual(['Sourdough']);
    expect(await titles('baking bread at home project:shop')).toEqual([]);
    expect(await titles('baking bread at home role:tool')).toEqual([]);
  });

  test('the newest is embedded first, and then only what changes, whatever becomes of the index', async () => {
    const long = Array.from(
      { length: 4 },
      (_, at) => `Point ${at}. ${'Tomatoes need sun and water. '.repeat(14)}`,
    );
    const scratch = await embedded({ ...CHATS, Garden: long });
    const { library, meaning, catchUp, first, idOf, titles } = scratch;
    expect(first[0]).toContain('Spring Security');
    await editByHand(scratch, idOf('Garden'), (file) => file.history.push(...historyOf('And slugs?')));
    expect(meaning.status()).toMatchObject({ embedded: 14, total: 19 });
    expect((await searchHistory(library, { query: 'pests', limit: 5, offset: 0 })).note).toContain(
      'covers 73%',
    );
    expect(await catchUp()).toEqual(['And slugs?']);

    library.keeper.markDamaged();
    await library.withIndex(() => {});
    expect(await catchUp()).toEqual([]);
    expect(meaning.status()).toMatchObject({ enabled: true, embedded: 19, total: 19 });
    expect((await titles('leg pain from running'))[0]).toBe('Knee');
  });

  test('erasing leaves no vector, even of a chat that was being embedded', async () => {
    const scratch = await embedded();
    const { library, model, catchUp, idOf, importing } = scratch;
    const rowsOf = (id) => vectorsOf(library).all('SELECT key FROM passages WHERE owner = ?', id);
    const erase = (id) => deleteChats(library, [id]).then(() => emptyTrash(library));
    const knee = idOf('Knee');
    const bytes = Buffer.from(vectorsAt(vectorsOf(library), rowsOf(knee)[0].key)[0]);
    expect(filesHolding(scratch, bytes)).not.toEqual([]);
    await erase(knee);
    expect(filesHolding(scratch, bytes)).toEqual([]);
    expect(await catchUp()).toEqual([]);

    await importing({ title: 'Late', history: historyOf('A diagnosis') });
    const late = idOf('Late');
    model.embed = (text) => erase(late).then(() => embedder.embed(text));
    await catchUp();
    expect(rowsOf(late)).toEqual([]);
  });

  test('agents find nothing private or excluded by its meaning', async () => {
    const history = historyOf('Hello', 'Hi', 'My loaf is dense and never rises', 'Feed the starter.');
    const { library, titles } = await embedded({
      Knee: { private: true, texts: CHATS.Knee },
      Mixed: { history: history.map((each, at) => ({ ...each, excluded: at >= 2 })) },
    });
    for (const query of ['leg pain from running', 'baking bread at home']) {
      expect(await titles(query)).toHaveLength(1);
      expect((await searchHistory(library, { query, limit: 5, offset: 0 })).results).toEqual([]);
      expect(await recall(library, { question: query })).toEqual([]);
    }
  });

  test('related chats are the nearest others', async () => {
    const { library, idOf } = await embedded();
    const titles = (await relatedChats(library, idOf('Sourdough'), 'Sourdough')).map(({ title }) => title);
    expect(titles[0]).toBe('Focaccia');
    expect(titles).not.toContain('Sourdough');
  });

  test('words carry on when the model fails, and damaged vectors are made anew', async () => {
    const { library, model, meaning, catchUp, titles } = await embedded();
    const { path } = vectorsOf(library);
    discardVectors(library);
    writeFileSync(path, 'not a database'.repeat(1000));
    expect(meaning.status().embedded).toBe(0);
    expect(await catchUp()).toHaveLength(7);

    const broken = join(library.home.cache, 'broken');
    model.embed = (text) => new Embedder(broken).embed(text);
    expect(await titles('kneecap')).toEqual(['Knee']);
    expect((await meaningFor(library, 'kneecap')).problem).toMatch(/^Only words were searched/);
  });
});

test('a download that is refused or damaged installs nothing', async () => {
  const { folder } = await scratchLibrary();
  const from = (answer) =>
    install(join(folder, 'model'), () => Promise.reject(new Error('Prepared')), {
      hub: { address: 'http://127.0.0.1', fetch: async () => answer },
      signal: new AbortController().signal,
      onProgress() {},
    });
  await expect(from(new Response('', { status: 403 }))).rejects.toMatchObject({ code: 'hubRefused' });
  await expect(from(new Response(Buffer.alloc(25_301_672)))).rejects.toMatchObject({
    code: 'downloadDamaged',
  });
  expect(isInstalled(join(folder, 'model'))).toBe(false);
});

test('waiting for the download of another home can be cancelled', async () => {
  const { folder } = await scratchLibrary();
  const other = new Lock(join(folder, 'download.lock'));
  await other.hold(async () => {
    const cancel = new AbortController();
    const waiting = install(folder, expect.unreachable, { signal: cancel.signal });
    cancel.abort();
    await expect(waiting).rejects.toMatchObject({ name: 'AbortError' });
  });
  other.close();
});

describe('in the background', () => {
  /** `before` runs ahead of each text, with its number from 1. */
  async function started(before) {
    const { library } = await libraryOf(CHATS);
    const folder = modelFolder(library.home);
    mkdirSync(folder, { recursive: true });
    for (const path of [weightsIn(folder), landmarksIn(folder)]) writeFileSync(path, '{}');
    settingsFile(library.home, 'meaning').store = { enabled: true };
    let count = 0;
    meaningOf(library, { embed: async () => before(++count) ?? new Float32Array(384).fill(1) });
    const background = new BackgroundEmbedding(library, () => {});
    const reaches = (state) =>
      expect.poll(() => background.state(), { timeout: 10_000 }).toMatchObject(state);
    return { library, background, reaches };
  }
  const crash = () => Promise.reject(coded('meaningCrashed'));

  test('it gives way for as long as it is asked to', async () => {
    const times = [];
    const { background, reaches } = await started(() => void times.push(performance.now()));
    const asked = performance.now();
    background.giveWay(200);
    background.work(true);
    await reaches({ embedded: 14 });
    expect(times[0]).toBeGreaterThanOrEqual(asked + 200);
  });

  test('a model that is killed starts again', async () => {
    const { background, reaches } = await started((count) => (count === 7 ? crash() : undefined));
    background.work(true);
    await reaches({ embedded: 14, problem: undefined });
  });

  test('one that never runs is reported, until it is turned off', async () => {
    const embed = vi.fn(crash);
    const { library, background, reaches } = await started(embed);
    background.work(true);
    await reaches({ embedded: 0, problem: expect.stringContaining('stopped unexpectedly') });
    expect(embed.mock.calls.length).toBeLessThanOrEqual(7);
    disableMeaning(library.home);
    background.work(false);
    expect(background.state().problem).toBeUndefined();
  });
});

test('only a query with ordinary words has a meaning', () => {
  expect(meantBy('project:shop cheap flights -ryanair')).toBe('cheap flights');
  for (const query of ['src/app/core.py', 'TS2304', '"exact words"', 'tag:work', 'yesterday', 'ab', 'rm -rf'])
    expect(meantBy(query), query).toBeUndefined();
});

test('gists are short, cover every message, and a new message changes only the last', () => {
  const text = fc
    .tuple(
      fc.array(fc.constantFrom('word ', 'End. ', '\n', '```\n', '数据。', '😀', '- ', 'x'), {
        maxLength: 30,
      }),
      fc.nat(200),
    )
    .map(([parts, times]) => parts.join('').repeat(times));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 5 }), text, (texts, more) => {
      const gists = gistsOf('', texts);
      for (const gist of gists) expect(gist.text.length).toBeLessThanOrEqual(701);
      for (const [at, each] of texts.entries())
        if (/^word/.test(each) && !each.includes('```'))
          expect(gists.some(({ first, count }) => first <= at && at < first + count)).toBe(true);
      expect(gistsOf('', [...texts, more]).slice(0, Math.max(0, gists.length - 1))).toEqual(
        gists.slice(0, -1),
      );
    }),
  );
});

describe('recall', () => {
  const chats = {
    March: {
      date: '2026-03-01T12:00:00Z',
      texts: [
        'What should the pricing be?',
        'Nine euros a month.',
        'Lunch?',
        'Soup.',
        'Revisit the pricing',
        'Ten.',
      ],
    },
    June: {
      date: '2026-06-01T12:00:00Z',
      texts: [
        `${'Filler words here. '.repeat(300)} The pricing is twelve. password=hunter2hunter2X9 ${'More. '.repeat(900)}`,
      ],
    },
    Other: ['Nothing of the kind'],
  };

  test('gives dated passages from many chats, with their answers and without secrets', async () => {
    const { library, rows: listed } = await libraryOf(chats);
    const rows = await recall(library, { question: 'What did we say about pricing?' });
    const textsOf = (name) => rows.filter(({ title }) => title === name).map(({ text }) => text);
    expect(textsOf('March')).toEqual(expect.arrayContaining(['Nine euros a month.', 'Ten.']));
    expect(textsOf('June')).toEqual([expect.stringContaining('The pricing is twelve')]);
    expect(textsOf('Other')).toEqual([]);
    expect(JSON.stringify(rows)).not.toContain('hunter2');
    expect(rows.find(({ title }) => title === 'June').date).toMatch(/^2026-06-01/);
    const except = listed().find(({ title }) => title === 'March').id;
    expect((await recall(library, { question: 'pricing', except })).map(({ title }) => title)).toEqual([
      'June',
    ]);
  });

  test('keeps within any budget', async () => {
    const { library } = await libraryOf(chats);
    for (const budget of [1, 40, 60, 100, 250, 1000]) {
      const rows = await recall(library, { question: 'pricing', budget });
      expect(estimateTokens(rows.map(({ title, text }) => title + text).join(''))).toBeLessThanOrEqual(
        budget,
      );
      expect(rows.length > 0).toBe(budget >= 60);
    }
  });
});
