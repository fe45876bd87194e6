import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { excerptFrom } from '#shared/chat/excerpts';
import { claude, jsonl } from '../electron/formats/agents/test-support';
import { call, tracesOf, useProbe } from './faults/support';
import { ask, button, composer, openFromList, transcript } from './support/actions';
import { answerPicker } from './support/app';
import { expect, test } from './support/fixtures';
import { checkout, type User } from './support/user';

const MARKER = 'zanzibarq';
const KEY = 'sk-planted-secret';
const MODELS = process.env.BACKSCROLL_TEST_MODELS;
const QUESTION = 'What did I plan?';
const PAGE = `\`\`\`html\n<h1>${MARKER}</h1><script>localStorage.kept = '${MARKER}'</script>\n\`\`\``;

interface Day {
  page: Page;
  /** Makes a folder, which the system's picker will answer with. */
  choose(name: string): Promise<string>;
  user: User;
  chat: string;
  model: { provider: string; model: string };
}

/** What a person does with a chat. Each of these spreads the marker, or might go online. */
const DOINGS: Record<string, (day: Day) => Promise<unknown>> = {
  async preview({ page }) {
    await button(page, 'Preview').click();
    await expect(page.getByRole('region', { name: 'Preview' })).toBeFocused();
    await page.keyboard.press('Escape');
  },
  async chat({ page }) {
    for (const n of [1, 2]) await ask(page, `${MARKER} ${n} ${'and so on '.repeat(200)}`.trim(), MARKER);
  },
  async attach({ page, chat, model }) {
    const picture = [...readFileSync(join(checkout, 'build/icons/tray.png')), ...Buffer.from(MARKER)];
    const files = [{ name: `${MARKER}.png`, media_type: 'image/png' }];
    const prompt = { chat, text: 'See this', settings: { model } };
    await page.evaluate(
      ([prompt, [file], picture]) =>
        window.backscroll.call('reply.send', {
          ...prompt,
          files: [{ ...file, bytes: new Uint8Array(picture) }],
        }),
      [prompt, files, picture],
    );
    await expect(transcript(page).getByRole('img', { name: `${MARKER}.png` })).not.toHaveJSProperty(
      'naturalWidth',
      0,
    );
    await expect.poll(() => call(page, 'reply.live')).toEqual([]);
  },
  note: async ({ page, chat, model }) => expect(await call(page, 'memory.note', { chat, model })).toBe(1),
  compact: ({ page, chat, model }) => call(page, 'context.compact', { chat, model }),
  organise: ({ page, chat }) =>
    call(page, 'chat.edit', { id: chat, edit: { type: 'set', fields: { title: MARKER, tags: [MARKER] } } }),
  async search({ page }) {
    await page.keyboard.press('ControlOrMeta+k');
    await page.keyboard.type(MARKER);
    await expect(page.getByRole('dialog', { name: 'Search' }).getByRole('option').first()).toContainText(
      MARKER,
    );
    await page.keyboard.press('Escape');
  },
  async capture({ page, user }) {
    user.write(
      '.claude/projects/shop/a.jsonl',
      jsonl(
        claude.user('Fix the till'),
        ...claude.did('Bash', { command: `echo ${MARKER}` }, MARKER),
        claude.reply('Fixed.'),
      ),
    );
    await user.json('capture', 'enable', 'claude-code', '--keep', 'details');
    await expect(page.getByRole('navigation', { name: 'Chats' })).toContainText('Fix the till');
    expect(await call(page, 'work.hasActions', {})).toBe(true);
  },
  async export({ page, choose }) {
    await choose('exports');
    expect(await call(page, 'export.chats', { format: 'pdf' })).toBeDefined();
  },
  async 'side by side'({ page, chat, model }) {
    const alongside = [{ ...model, model: 'gpt-4.1-nano' }];
    await call(page, 'reply.send', { chat, text: 'Which?', alongside, settings: { model } });
    await expect.poll(() => call(page, 'reply.live')).toEqual([]);
  },
  async project({ page, chat }) {
    await call(page, 'chat.edit', { id: chat, edit: { type: 'set', fields: { project: 'Shop' } } });
    await call(page, 'project.saveInstructions', { project: 'Shop', base: '', text: 'Be brief.' });
    await call(page, 'project.rename', { project: 'Shop', name: 'Store' });
  },
  'saved prompt': ({ page }) =>
    call(page, 'savedPrompts.change', { after: { name: 'terse', text: 'Few words.' } }),
  async meaning({ page, chat }) {
    if (!MODELS) return;
    await call(page, 'meaning.choose', { enabled: true });
    await expect.poll(() => call(page, 'meaning.state')).toMatchObject({ enabled: true });
    await call(page, 'meaning.search', { query: 'a plan for the shop', limit: 5 });
    await call(page, 'meaning.related', { id: chat, title: MARKER });
  },
  async 'ask the history'({ page, model }) {
    const [passage] = await call(page, 'meaning.recall', { question: MARKER, budget: 500, limit: 1 });
    await call(page, 'reply.send', { text: QUESTION, files: [excerptFrom(passage)], settings: { model } });
    await expect.poll(() => call(page, 'reply.live')).toEqual([]);
  },
  async table({ page }) {
    const view = { place: 'library', query: MARKER, sort: 'date', isDescending: true };
    expect((await call(page, 'table.page', { view, offset: 0, limit: 10 })).total).toBeGreaterThan(0);
    await call(page, 'work.activity', { limit: 10 });
  },
  async share({ page, chat, choose }) {
    const part = { chat, exchanges: [(await call(page, 'share.exchanges', { chat }))[0].id], include: [] };
    const { version } = await call(page, 'share.preview', part);
    await choose('exports/parts');
    for (const format of ['pdf', 'word'])
      expect(await call(page, 'share.save', { part, version, format })).toBeDefined();
  },
  'daily backup': ({ page }) => call(page, 'backups.run'),
  async mirror({ page, user, choose }) {
    const folder = await choose('copies');
    await call(page, 'agents.setMirror', true);
    await expect.poll(() => user.filesHolding(MARKER, folder)).not.toEqual([]);
  },
  async draft({ page, user }) {
    await composer(page).fill(`${MARKER} mispeled draft`);
    await expect.poll(() => user.filesHolding('mispeled')).toHaveLength(1);
  },
};

/**
 * Every host that Chromium asked for, looked up or sent to. To learn whether there is a route for IPv6 it
 * also opens a UDP socket, on which it sends nothing, so for UDP it is the sending that counts.
 */
function hostsInNetLog(path: string) {
  const { constants, events } = JSON.parse(readFileSync(path, 'utf8'));
  const values = (type: string, field: string) => {
    expect(constants.logEventTypes).toHaveProperty(type);
    return events.flatMap(
      (each) => (each.type === constants.logEventTypes[type] && each.params?.[field]) || [],
    );
  };
  expect(values('UDP_BYTES_SENT', 'byte_count')).toEqual([]);
  const urls = [
    ...values('URL_REQUEST_START_JOB', 'url'),
    ...values('HOST_RESOLVER_MANAGER_REQUEST', 'host'),
    ...values('TCP_CONNECT_ATTEMPT', 'address'),
  ];
  return [...new Set(urls.map((url) => new URL(url.includes('://') ? url : `http://${url}`).host))];
}

test('a day’s use reaches only the provider, its files are private, and Empty Trash leaves no trace', async ({
  user,
  model,
}) => {
  // What a model writes in another chat stays, so that one's answer and title have no marker.
  model.on(
    { predicate: ({ messages }) => JSON.stringify(messages).includes(QUESTION) },
    { content: 'See [1].' },
  );
  model.onMessage(/./, { content: `- ${MARKER} it is` });
  user.env.OPENAI_API_KEY = KEY;
  if (MODELS) user.env.BACKSCROLL_MODELS = MODELS;
  const [netLog, out] = [join(user.folder, 'net-log.json'), join(user.folder, 'exports')];
  const history = [
    { role: 'user', content: `${MARKER}?` },
    { role: 'assistant', content: `![A chart](http://127.0.0.1:1/chart.png)\n\n${PAGE}` },
  ];
  const input = JSON.stringify({ title: 'Plans', history });
  const [{ id: chat }] = await user.run(['import', '-'], { input }).then(() => user.json('list'));

  useProbe(user);
  // Should the app try another host, that is logged and goes nowhere.
  const { app, page } = await user.launch(
    `--log-net-log=${netLog}`,
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  );
  async function choose(name: string) {
    const folder = join(user.folder, name);
    mkdirSync(folder);
    await answerPicker(app, folder);
    return folder;
  }
  const [{ id: provider }] = await call(page, 'providers.list');
  await openFromList(page, 'Plans');
  for (const [name, doing] of Object.entries(DOINGS))
    await test.step(name, () => doing({ page, choose, user, chat, model: { provider, model: 'gpt-4o' } }));

  const traces = () =>
    [
      ...user.filesUnder(user.folder).filter((path) => path.includes(MARKER)),
      ...tracesOf(user, MARKER).map((path) => join(user.folder, path)),
    ].filter((path) => ![out, join(user.folder, '.claude')].some((own) => path.startsWith(own)));
  for (const place of [
    'chats',
    'attachments',
    'daily',
    'drafts',
    'prompt-history',
    'index.sqlite',
    'backups',
  ])
    expect(traces().join()).toContain(place);
  if (process.platform !== 'win32') {
    const chromiums = join(user.home, 'state/window');
    const ours = [chromiums, ...user.filesUnder(user.home).filter((path) => !path.startsWith(chromiums))];
    expect(
      ours.filter((path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077),
      'readable by others',
    ).toEqual([]);
  }

  await call(page, 'capture.enable', { tool: 'claude-code', keep: 'words' });
  expect(await call(page, 'capture.trim', 'claude-code')).toBe(1);
  await call(page, 'trash.add', { ids: [chat] });
  const view = { place: 'trash', query: MARKER, sort: 'date', isDescending: true };
  expect((await call(page, 'table.page', { view, offset: 0, limit: 10 })).total).toBe(1);
  await call(page, 'trash.empty');
  expect(traces()).toEqual([]);
  await app.close();
  expect(traces()).toEqual([]);
  expect(user.filesHolding(KEY)).toEqual([]);

  expect(hostsInNetLog(netLog)).toEqual([new URL(model.url).host]);
  const probed = readFileSync(join(user.folder, 'sockets.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(probed.filter(({ thread }) => thread !== undefined).length, 'threads watched').toBeGreaterThan(3);
  expect(probed.filter(({ socket }) => socket)).toEqual([]);
});
