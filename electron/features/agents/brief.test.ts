import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryLine } from '#shared/note-parts';
import { fakeKey } from '../../formats/agents/test-support';
import { reconcile } from '../../store/library/reconcile';
import { signalLine } from '../../store/notes/events';
import { setProjectPrivate } from '../../store/privacy/mark-private';
import { chatFrom, historyOf } from '../../store/test-support';
import { applyPromotion } from '../memory/promote';
import { memoryLibrary, NOW } from '../memory/test-support';
import { COMPACT_BUDGET, makeBrief } from './brief';

async function briefLibrary() {
  const scratch = await memoryLibrary();
  return {
    ...scratch,
    brief: async (scope = {}) => (await makeBrief(scratch.library, scope, COMPACT_BUDGET, NOW)).text,
    record(title, day, fields = {}, texts = [`About ${title}.`]) {
      const { messages, leaf } = chatFrom({ title, history: historyOf(...texts) });
      return scratch.chat({
        kind: 'summary',
        title,
        date: `2027-02-${day}T12:00`,
        messages,
        leaf,
        ...fields,
      });
    },
    events: (...rows) =>
      scratch.note(
        'events.jsonl',
        rows.map((row) => JSON.stringify({ ts: NOW, type: 'note', ...row })).join('\n'),
      ),
  };
}

test('it holds what the user wrote, three records and two days of news, and nothing that a model logged', async () => {
  const { brief, note, chat, record, events } = await briefLibrary();
  const id = await chat();
  note(
    'MEMORY.md',
    `- I grow herbs.\n${entryLine('Moved here by hand', 'openai', id)}\n- Key ${fakeKey()}\n`,
  );
  note('daily/2027-03-01.md', entryLine('Logged by a model', 'openai', id));
  note('signals/2027-02-28.md', signalLine('Frost tonight', id));
  note('signals/2027-02-27.md', signalLine('Too old', id));
  events(
    { summary: 'Sowed\nbasil' },
    { summary: 'Too old', ts: '2027-02-27T12:00' },
    { summary: 'Evidence only', destination_type: 'session-only' },
  );
  await record('First', 10);
  await record('Second', 11);
  await record('Third', 12);
  await record('Fourth', 13, {}, ['About Fourth.', 'A later reply.']);

  const text = await brief();
  expect(text.match(/^## .*/gm)).toEqual([
    '## Lasting memory',
    '## Session: Fourth',
    '## Session: Third',
    '## Session: Second',
    '## Recent signals',
    '## Recent events',
  ]);
  expect(text).toContain('- I grow herbs.\n- Key [redacted]\n');
  expect(text).toContain('About Fourth.');
  expect(text).toContain('- 2027-02-28: Frost tonight\n');
  expect(text).toContain('- 2027-03-01: note: Sowed basil');
  expect(text).not.toMatch(/Moved here|Logged by|Too old|Evidence only|later reply|Full sun/);
});

test.each([
  ['rewritten', 'memory', 'MEMORY.md', '- Ships Monday\n'],
  ['added to', 'memory', 'MEMORY.md', '- Ships Friday week\n'],
  ['removed', 'project', 'projects/shop.md', ''],
])('a promoted fact that was %s is not repeated from its receipt', async (_how, to, path, corrected) => {
  const { library, brief, note, chat } = await briefLibrary();
  const promotion = { chat: await chat(), to, project: 'Shop', summary: 'Ships Friday' };
  await applyPromotion(library, promotion, undefined, NOW);
  expect(await brief()).toContain('memory-promotion: Ships Friday');
  note(path, corrected);
  expect(await brief()).not.toContain('memory-promotion');
});

test('one project filter, and privacy, apply to every source', async () => {
  const { library, brief, note, chat, record, events } = await briefLibrary();
  const [open, hidden] = [await chat(), await chat({ private: true })];
  const projects = ['My Shop', 'Garden', 'Health'];
  note('MEMORY.md', 'Lasting');
  for (const project of projects) {
    note(`projects/${project}.md`, `${project} note`);
    await record(`${project} record`, 10, { project });
  }
  await record('Hidden record', 11, { private: true });
  const signals = projects.map((project) => signalLine(`${project} signal`, open, project));
  note('signals/2027-03-01.md', [...signals, signalLine('Hidden signal', hidden)].join('\n'));
  events(...projects.map((project) => ({ project, summary: `${project} event` })), {
    chat: hidden,
    summary: 'Hidden event',
  });
  expect(await brief()).toContain('Health record');
  await setProjectPrivate(library, 'health', true);

  const found = async (scope) => [
    ...new Set((await brief(scope)).match(/Lasting|\w+ (note|record|signal|event)\b/g)),
  ];
  expect((await found({})).sort()).toEqual(
    [
      'Lasting',
      ...['Garden', 'Shop'].flatMap((name) => ['event', 'record', 'signal'].map((what) => `${name} ${what}`)),
    ].sort(),
  );
  const shop = ['Shop note', 'Shop record', 'Shop signal', 'Shop event'];
  expect(await found({ project: 'my-shop' })).toEqual(['Lasting', ...shop]);
  expect(await found({ project: 'my-shop', isConfined: true })).toEqual(shop);
  expect(await brief({ project: 'Health' })).toBe(await brief({ project: 'Unknown' }));
});

test('it keeps to its budget, and no long note crowds out the rest', async () => {
  const { brief, note, record } = await briefLibrary();
  await record('Long '.repeat(200), 10, { project: 'p' }, ['word '.repeat(5000)]);
  note('signals/2027-03-01.md', `- Frost tonight\n- ${'Later. '.repeat(1000)}`);
  const text = fc
    .tuple(fc.constantFrom('a', '🌿', '- line\n', '数据。'), fc.nat(9000))
    .map(([unit, count]) => unit.repeat(count));
  await fc.assert(
    fc.asyncProperty(text, text, fc.constantFrom(undefined, 'p'), async (lasting, own, project) => {
      note('MEMORY.md', lasting);
      note('projects/p.md', own);
      const made = await brief({ project });
      expect(made.length).toBeLessThan(COMPACT_BUDGET);
      expect(made.isWellFormed()).toBe(true);
      expect(made).toMatch(project ? /word word.*\n\[cut to fit\]$/ : /word word.*Frost tonight$/s);
      expect(await brief({ project })).toBe(made);
    }),
    { numRuns: 40 },
  );
});

test('a notice changes nothing in it, and past a cap it fails', async () => {
  const { library, brief, note, write } = await briefLibrary();
  const text = await brief();
  write('library/chats/broken.json', '{');
  await reconcile(library);
  expect(await makeBrief(library, {})).toEqual({ text, notices: [expect.stringContaining('1 file')] });

  note('MEMORY.md', 'x'.repeat(9 * 2 ** 20));
  note('events.jsonl', 'x'.repeat(8 * 2 ** 20));
  await expect(brief()).rejects.toThrow('more than 16 MiB. The largest is memory/MEMORY.md');
  note('MEMORY.md', '');
  note('signals/2027-03-01.md', '- a\n'.repeat(10_001));
  await expect(brief()).rejects.toThrow('more than 10,000 signals');
});
