// Transcripts of each format, which are not part of the project. BACKSCROLL_TEST_SAMPLES names their folder,
// and harder cases may lie beside it.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { scratchLibrary } from '../../store/test-support';
import { importPaths } from './import-paths';

const root = process.env.BACKSCROLL_TEST_SAMPLES;
const cases = ['agents', 'public', 'reported'].map((name) => join(root ?? '', '../cases', name));
const folders = root ? [root, ...cases.filter((folder) => existsSync(folder))] : [];
const samples = folders.flatMap((folder) =>
  JSON.parse(readFileSync(join(folder, 'EXPECTED.json'), 'utf8')).map((sample) => ({ ...sample, folder })),
);

/** The formats that may be refused, each with the name that its refusal has to give. */
// biome-ignore format: a table
const UNREAD = {
  cline: 'Cline', continue: 'Continue', copilot: 'Copilot', 'copilot-cli': 'Copilot', crush: 'Crush',
  cursor: 'Cursor', opencode: 'OpenCode', pi: 'a pi session', 'qwen-code': 'Qwen Code',
  'vscode-copilot': 'VS Code|GitHub Copilot',
};

// Microsoft's table shares its format's name with GitHub's agent.
const isUnread = ({ format, file }) => format in UNREAD && !file.endsWith('.csv');

test.runIf(folders.length > 0)('the folders list some', () => expect(samples.length).toBeGreaterThan(0));

test.each(samples.filter(isUnread))('$file is refused by name', async (sample) => {
  const { library, write } = await scratchLibrary();
  const path = join(sample.folder, sample.file);
  const refusal = { reason: expect.stringMatching(`(${UNREAD[sample.format]}).*does not read yet`) };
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

  if (statSync(join(folder, sample.file)).isDirectory()) return;
  const fromNotepad = `\ufeff${readFileSync(join(folder, sample.file), 'utf8').replace(/\r?\n/g, '\r\n')}`;
  for (const encoding of ['utf8', 'utf16le'] as const) {
    const report = await importing(Buffer.from(fromNotepad, encoding), sample.file);
    expect(report).toMatchObject({ added: 0, updated: 0, unchanged: sample.conversations });
  }
});
