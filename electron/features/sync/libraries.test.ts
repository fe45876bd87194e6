import { cpSync, existsSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { libraryIdOf, lineageOf } from '../../store/library/lineage';
import { locationFile } from '../../store/library/location';
import { adoptLibrary, moveLibrary } from '../../store/library/move';
import { reconcile } from '../../store/library/reconcile';
import { historyOf, scratchLibrary } from '../../store/test-support';
import { hashOf } from '../../system/hash';
import { mirrorFolder } from '../agents/mirror/folder';
import { setMirror, updateMirror } from '../agents/mirror/update';
import { INDEX_PATH } from '../export/dotaios-folder';
import { Repository } from './repository';
import { changeSyncSettings, readSyncSettings, syncFolder, syncStatus } from './settings';
import { setAutomatic, setRemote, sync } from './sync';
import { git, scratchFolder, twoMachines } from './test-support';

const OFF = { remote: null, automatic: false, last: null };

async function withAnother() {
  const machines = await twoMachines();
  const { a } = machines;
  await a.start('Herbs', 'Basil?');
  await a.sync();
  const other = await scratchLibrary();
  await other.importing({ title: 'Diary', history: historyOf('Zanzibarian') });
  const { library } = a;
  const titles = async () => {
    await reconcile(library);
    return a.rows().map(({ title }) => title);
  };
  return { ...machines, library, home: library.home, ours: library.root, theirs: other.library.root, titles };
}

function swap(one, other) {
  renameSync(one, `${one}-aside`);
  renameSync(other, one);
  renameSync(`${one}-aside`, other);
}

/** The first release's files: no id in the library, and a remote that names no library. */
function asReleased(library, remote) {
  const { home, root } = library;
  const ledger = join(syncFolder(home), 'ledger.json');
  writeFileSync(join(root, 'library.json'), '{"format":1}');
  const pairing = hashOf(remote, lineageOf(library));
  writeFileSync(ledger, JSON.stringify({ ...JSON.parse(readFileSync(ledger, 'utf8')), pairing }));
  writeFileSync(join(home.config, 'sync.json'), JSON.stringify({ remote, automatic: true, allowed: ['x'] }));
}

const ROUTES = {
  button: ({ library }, to) => adoptLibrary(library, to),
  'location file': ({ home }, path) => writeFileSync(locationFile(home), JSON.stringify({ path })),
  'same folder': ({ ours, theirs }) => swap(ours, theirs),
};

test.each([...Object.keys(ROUTES).map((route) => [route, false]), ['button', true], ['same folder', true]])(
  'another library, by way of the %s, has its own remote or none (settings as released: %s)',
  async (route, isReleased) => {
    const scene = await withAnother();
    const { a, library, home, remote, ours, theirs, titles, everythingPushed } = scene;
    await setAutomatic(library, true);
    await changeSyncSettings(library, { allowed: ['x'] });
    if (isReleased) asReleased(library, remote);
    await ROUTES[route](scene, theirs);
    expect([syncStatus(home), readSyncSettings(home).allowed]).toEqual([OFF, []]);
    await expect(sync(library)).rejects.toThrow('Sync is off');

    const second = scratchFolder();
    git(second, 'init', '--bare');
    await setRemote(library, second);
    await a.sync();
    expect([await titles(), git(second, 'log', '-p', 'main').includes('Basil')]).toEqual([['Diary'], false]);

    await ROUTES[route](scene, ours);
    expect(await a.sync()).toMatchObject({ sent: 0, received: 0 });
    expect(readSyncSettings(home)).toMatchObject({ remote, automatic: true, allowed: ['x'] });
    expect([await titles(), everythingPushed().includes('Zanzibarian')]).toEqual([['Herbs'], false]);
  },
);

test('a switch in the middle of a sync mixes nothing', async () => {
  const { library, theirs, titles, everythingPushed, home } = await withAnother();
  const { fetch } = Repository.prototype;
  vi.spyOn(Repository.prototype, 'fetch').mockImplementationOnce(async function (remote) {
    await adoptLibrary(library, theirs);
    return fetch.call(this, remote);
  });
  expect((await sync(library)).error).toContain('changed for another');
  expect([await titles(), syncStatus(home)]).toEqual([['Diary'], OFF]);
  expect(everythingPushed()).not.toContain('Zanzibarian');
});

test('a library keeps its remote when it is moved or restored, but a copy beside it has none', async () => {
  const { a, library, home, remote, ours, titles } = await withAnother();
  asReleased(library, remote);
  const copy = scratchFolder();
  cpSync(ours, copy, { recursive: true });
  await a.start('Later', 'Mint?');
  await a.sync();
  const id = libraryIdOf(ours);
  rmSync(ours, { recursive: true });
  expect((await sync(library)).error).toContain('is missing');
  cpSync(copy, ours, { recursive: true });
  await a.sync();
  expect([await titles(), libraryIdOf(ours)]).toEqual([['Later', 'Herbs'], id]);

  await moveLibrary(library, scratchFolder());
  expect(syncStatus(home).remote).toBe(remote);
  renameSync(library.root, ours);
  await adoptLibrary(library, ours);
  await a.sync();

  cpSync(ours, copy, { recursive: true });
  await adoptLibrary(library, copy);
  expect(syncStatus(home)).toEqual(OFF);
});

test('a released remote that has never synced stays with the library that it was entered for', async () => {
  const { library, home, remote, theirs } = await withAnother();
  asReleased(library, remote);
  rmSync(syncFolder(home), { recursive: true });
  utimesSync(locationFile(home), 1, 1);
  utimesSync(join(home.config, 'sync.json'), 2, 2);
  expect(syncStatus(home).remote).toBe(remote);
  await adoptLibrary(library, theirs);
  expect(syncStatus(home)).toEqual(OFF);
});

test.each([false, true])(
  'the Markdown copies are of one library (settings as released: %s)',
  async (isReleased) => {
    const { library, home, ours, theirs, titles } = await withAnother();
    const folder = scratchFolder();
    const listed = async () => {
      await titles();
      await updateMirror(library);
      const index = join(folder, INDEX_PATH);
      return existsSync(index) ? readFileSync(index, 'utf8').match(/Herbs|Diary/)?.[0] : undefined;
    };
    await setMirror(library, folder);
    if (isReleased) writeFileSync(join(home.config, 'mirror.json'), JSON.stringify({ folder }));
    expect(await listed()).toBe('Herbs');
    await adoptLibrary(library, theirs);
    expect([await listed(), mirrorFolder(home)]).toEqual([undefined, undefined]);
    await adoptLibrary(library, ours);
    expect(await listed()).toBe('Herbs');
  },
);
