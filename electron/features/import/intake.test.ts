import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { expect, test, vi } from 'vitest';
import { search } from '../../search/search';
import { BATCH_SIZE } from '../../store/library/batches';
import { organiseChats } from '../../store/library/organise';
import { reconcile } from '../../store/library/reconcile';
import { indexWritten } from '../../store/library/save';
import { historyOf, scratchLibrary } from '../../store/test-support';
import { importPaths } from './import-paths';
import { pastedFile } from './sources';

const chat = (number, ...more) => ({
  title: `Chat ${number}`,
  history: historyOf(`Topic ${number}`, ...more),
});
const fileOf = (chats) => pastedFile(JSON.stringify(chats));
const batch = range(BATCH_SIZE).map((number) => chat(number));

const slowestIndexer = (library) => (written) => ({
  catch: () => new Promise(() => {}),
  // biome-ignore lint/suspicious/noThenProperty: it works only once it is awaited.
  then: (done) => done(indexWritten(library, structuredClone(written))),
});

test('the index is the same whichever thread made its entries, and after chats are relabelled', async () => {
  const { library } = await scratchLibrary();
  const chats = range(4 * BATCH_SIZE).map((number) => chat(number, `Naïve half-pair \ud800 ${number}`));
  const indexElsewhere = vi.fn(slowestIndexer(library));
  const { addedIds } = await importPaths(library, [fileOf(chats)], { indexElsewhere });
  const wereMadeHere = indexElsewhere.mock.calls.map(([[{ content }]]) => 'passages' in content);
  expect(wereMadeHere).toEqual([false, false, true, true]);
  const changes = [{ project: 'Home' }, { tag: 'old', on: true }, { mark: 'private', on: true }];
  await organiseChats(
    library,
    changes.map((change, at) => ({ ids: addedIds.slice(40 * at), change })),
  );

  const contents = () =>
    library.index.all(`SELECT id, project, tags, private, json, checksum FROM chats
      JOIN views ON views.chat = chats.key JOIN passages ON passages.chat = chats.key ORDER BY id`);
  const before = contents().map(({ json, ...row }) => ({ ...row, view: JSON.parse(json) }));
  expect(before.filter((row) => row.private)).toHaveLength(4 * BATCH_SIZE - 80);
  library.keeper.markDamaged();
  await reconcile(library);
  expect(before).toEqual(contents().map(({ json, ...row }) => ({ ...row, view: JSON.parse(json) })));
});

test('a chat that comes again while its batch waits to be indexed is merged, not added twice', async () => {
  const { library } = await scratchLibrary();
  const indexElsewhere = slowestIndexer(library);
  const { report } = await importPaths(library, [fileOf(batch), fileOf([chat(3, 'Sequel')])], {
    indexElsewhere,
  });
  expect(report).toMatchObject({ added: BATCH_SIZE, updated: 1, failed: [] });
  expect(search(library.index, 'topic', {}, 1).total).toBe(BATCH_SIZE);
  expect(search(library.index, 'sequel', {}, 9).hits).toMatchObject([{ title: 'Chat 3', messages: 2 }]);
});

test('a file that is edited before its batch is indexed is indexed as edited', async () => {
  const { library } = await scratchLibrary();
  async function indexElsewhere(written) {
    const path = join(library.root, written[0].file.path);
    writeFileSync(path, readFileSync(path, 'utf8').replace('Topic', 'Rewritten'));
    indexWritten(library, written);
  }
  await importPaths(library, [fileOf(batch)], { indexElsewhere });
  expect(['rewritten', 'topic'].map((word) => search(library.index, word, {}, 1).total)).toEqual([
    1,
    BATCH_SIZE - 1,
  ]);
});

test('a failure to index fails the import', async () => {
  const { library } = await scratchLibrary();
  const indexElsewhere = () => Promise.reject(new Error('The thread crashed.'));
  await expect(importPaths(library, [fileOf(batch)], { indexElsewhere })).rejects.toThrow('crashed');
});
