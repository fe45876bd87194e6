// Transcripts of each format, which are not part of the project. BACKSCROLL_TEST_SAMPLES names their folder,
// and harder cases may lie beside it.
import { cpSync, existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { scratchLibrary } from '../../store/test-support';
import { capturePass } from '../capture/pass';
import { enableCapture } from '../capture/switches';
import { scratchMachine } from '../capture/test-support';
import { importPaths } from './import-paths';

const root = process.env.BACKSCROLL_TEST_SAMPLES;
const cases = ['agents', 'public', 'reported'].map((name) => join(root ?? '', '../cases', name));
const folders = root ? [root, ...cases.filter((folder) => existsSync(folder))] : [];
const samples = folders.flatMap((folder) =>
  JSON.parse(readFileSync(join(folder, 'EXPECTED.json'), 'utf8')).map((sample) => ({ ...sample, folder })),
);

const isUnread = ({ format }) => format === 'crush';

test.runIf(folders.length > 0)('the folders list some', () => expect(samples.length).toBeGreaterThan(0));

test.each(samples.filter(isUnread))('$file is refused by name', async (sample) => {
  const { library, write } = await scratchLibrary();
  const path = join(sample.folder, sample.file);
  const refusal = { reason: expect.stringMatching(/Crush.*does not read yet/) };
  expect((await importPaths(library, [path])).report).toMatchObject({
    added: 0,
    empty: 0,
    failed: [refusal],
  });
  const copy = dirname(write(join('copy', basename(path)), readFileSync(path)));
  expect((await importPaths(library, [copy])).report).toMatchObject({
    added: 0,
    empty: 0,
    failed: [refusal],
  });
});

// Capture's tests read the sessions of real agents, which only make sense in their folders.
const readable = samples.filter(
  (sample) => !isUnread(sample) && !/\/\.(claude|codex|gemini)\//.test(sample.file),
);

test.each(readable)('$file', async ({ folder, ...sample }) => {
  const { library, chats, importing } = await scratchLibrary();
  const importSample = async () => (await importPaths(library, [join(folder, sample.file)])).report;
  expect((await importSample()).added).toBe(sample.conversations);
  const said = (await chats())
    .flatMap(activePath)
    .filter(({ role }) => role === 'user' || role === 'assistant')
    .map(({ content }) => content)
    .join('\n');
  for (const phrase of sample.mustContain) expect(said).toContain(phrase);
  for (const phrase of sample.mustNotContain) expect(said).not.toContain(phrase);
  expect(await importSample()).toMatchObject({ added: 0, updated: 0 });

  if (statSync(join(folder, sample.file)).isDirectory() || sample.file.endsWith('.db')) return;
  const fromNotepad = `\ufeff${readFileSync(join(folder, sample.file), 'utf8').replace(/\r?\n/g, '\r\n')}`;
  for (const encoding of ['utf8', 'utf16le'] as const) {
    const report = await importing(Buffer.from(fromNotepad, encoding), sample.file);
    expect(report).toMatchObject({ added: 0, updated: 0, unchanged: sample.conversations });
  }
});

const inHomes = readable.filter(({ file }) =>
  /^[\w-]+\/\.(copilot|local|qwen|pi|cline|continue)\//.test(file),
);

test.each(inHomes)('$file is captured where its tool left it, with what the agent did', async (sample) => {
  const { library, folder, chats } = await scratchMachine();
  const home = join(sample.folder, sample.file.split('/')[0]);
  cpSync(home, folder, { recursive: true });
  await enableCapture(library, sample.format.replace(/^copilot$/, 'copilot-cli'));
  expect((await capturePass(library)).failed).toEqual([]);
  const isItsOwn = ({ source_id }) => sample.file.endsWith('.db') || sample.file.includes(source_id);
  const own = (await chats()).filter(isItsOwn);
  expect(own.map(({ project }) => project)).toEqual(
    Array(sample.conversations).fill(expect.stringMatching(/-shop$/)),
  );
  const said = JSON.stringify(own.flatMap(activePath));
  for (const phrase of sample.mustContain) expect(said).toContain(phrase);
  for (const phrase of sample.mustNotContain) expect(said).not.toContain(phrase);

  const { report } = await importPaths(library, [join(sample.folder, sample.file)], { keep: 'details' });
  expect(report).toMatchObject({ added: 0, failed: [] });
  const worked = (await chats())
    .filter(isItsOwn)
    .find(({ messages }) => messages[0].content.includes('(A1)'));
  if (sample.mustContain.includes('Working on A1'))
    expect(worked.messages[1]).toMatchObject({
      usage: { input: 4800, output: 136, cached: 800 },
      actions: [
        { kind: 'read', target: 'notes.txt' },
        { kind: 'edit', target: 'notes.txt', diff: expect.stringContaining('-colour: red\n+colour: blue') },
        { kind: 'run', output: 'SHELL_42_OUTPUT' },
      ],
    });
});
