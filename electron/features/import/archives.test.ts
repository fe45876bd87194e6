import { readdirSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { expect, test } from 'vitest';
import { chatgptConversation, zipOf } from '../../formats/test-support';
import { scratchLibrary } from '../../store/test-support';
import { entriesOf, isLeftover } from '../../system/files';
import { importPaths } from './import-paths';
import { imported } from './test-support';

const EXPORT = JSON.stringify([chatgptConversation('a', 'Oak', ['Oak?', 'Yes.'])]);
const nested = async (depth) => (depth ? zipOf({ inner: await nested(depth - 1) }) : EXPORT);
const inTwo = (compress) => Buffer.concat([compress(EXPORT.slice(0, 50)), compress(EXPORT.slice(50))]);

function tarOf(files) {
  const tar = pack();
  tar.entry({ name: 'link', type: 'symlink', linkname: '..' });
  for (const [name, content] of Object.entries(files)) tar.entry({ name }, Buffer.from(String(content)));
  tar.finalize();
  return buffer(tar);
}

const reasonFor = async (content) => (await imported(content, 'download')).report.failed[0]?.reason;

test.each([
  ['gzip', () => inTwo(gzipSync)],
  ['Zstandard', () => inTwo(zstdCompressSync)],
  ['a tgz', async () => gzipSync(await tarOf({ 'Takeout/a.json': EXPORT }))],
  ['a compressed file in a zip', () => zipOf({ 'a.json.gz': gzipSync(EXPORT) })],
  ['a compressed zip', async () => gzipSync(await nested(1))],
  ['three zips', () => nested(3)],
])('%s is told by its content', async (_what, make) => {
  const { report, said } = await imported(make(), 'download');
  expect([report.failed, said]).toEqual([[], ['user: Oak?', 'assistant: Yes.']]);
});

test('entries’ names write nothing, and what was unpacked is removed', async () => {
  const zip = (await zipOf({ 'xx/escape.json': EXPORT })).toString('latin1').replaceAll('xx/', '../');
  const { folder, library, report, importing } = await imported(tarOf({ '../../../escape.json': EXPORT }));
  expect([report.added, (await importing(Buffer.from(zip, 'latin1'))).unchanged]).toEqual([1, 1]);
  expect(readdirSync(folder, { recursive: true }).filter((name) => name.includes('escape'))).toEqual([]);
  expect(readdirSync(library.home.cache).filter(isLeftover)).toEqual([]);
});

test('an archive is unpacked under a name that is swept away after a kill', async () => {
  const { library, write } = await scratchLibrary();
  const folders = new Set();
  const onProgress = () => {
    for (const entry of entriesOf(library.home.cache)) if (entry.isDirectory()) folders.add(entry.name);
  };
  await importPaths(library, [write('export.tar', await tarOf({ 'a.json': EXPORT }))], { onProgress });
  expect([...folders].map(isLeftover)).toEqual([true]);
});

test('too much nesting, and a download that was cut short, say so', async () => {
  expect(await reasonFor(nested(4))).toContain('inside 3 others');
  for (const whole of [
    await nested(1),
    gzipSync(EXPORT),
    zstdCompressSync(EXPORT),
    await tarOf({ a: EXPORT.repeat(9) }),
  ])
    expect(await reasonFor(whole.subarray(0, whole.length * 0.6))).toMatch(/cut short/);
});

test('a zip that claims an absurd size is refused unread', async () => {
  const zip = await nested(1);
  const SIZE_IN_DIRECTORY = 24;
  zip.writeUInt32LE(2 ** 31, zip.indexOf('PK\x01\x02') + SIZE_IN_DIRECTORY);
  expect(await reasonFor(zip)).toContain('500 times its size');
});
