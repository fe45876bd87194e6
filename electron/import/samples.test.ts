// Public transcripts of each format, which are not part of the project. BACKSCROLL_TEST_SAMPLES names their folder.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { scratchLibrary } from '../library/test-support';
import { importPaths } from './import-paths';

const folder = process.env.BACKSCROLL_TEST_SAMPLES;
const samples = folder ? JSON.parse(readFileSync(join(folder, 'EXPECTED.json'), 'utf8')) : [];

test.runIf(folder)('the samples folder lists some', () => expect(samples.length).toBeGreaterThan(0));

test.each(samples)('$file', async (sample) => {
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
