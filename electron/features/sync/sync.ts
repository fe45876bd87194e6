import { join } from 'node:path';
import { attemptAsync, union, uniq, uniqBy } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import { chatId } from '#shared/chat/schema';
import type { SyncResult } from '#shared/sync';
import { eraseWhatIsDue } from '../../store/backups/erase-backups';
import { readDeletedRecord } from '../../store/library/deleted';
import { eraseRemnants } from '../../store/library/erase';
import type { Library } from '../../store/library/library';
import { heldInPlace } from '../../store/library/lineage';
import { assertLibrary } from '../../store/library/location';
import { reconcile } from '../../store/library/reconcile';
import { settleProjects } from '../../store/projects/reorganise';
import { restoreChats } from '../../store/trash/trash';
import { writeDurably } from '../../system/files';
import { rmSync } from '../../system/held-files';
import type { Home } from '../../system/home';
import { Lock } from '../../system/lock';
import { gatherSessions } from '../projects/folders';
import { eraseFromChat, eraseFromFile } from './erase';
import { SyncLedger, savedLedger } from './ledger';
import { Outgoing } from './outgoing';
import { pullChats } from './pull-chats';
import { pullFiles } from './pull-files';
import { assertPrivate, explain, parseRemote } from './remote';
import { Repository } from './repository';
import { orLeave } from './round';
import {
  changeSyncSettings,
  gitFolder,
  lastResultPath,
  pairingOf,
  readSyncSettings,
  syncFolder,
  syncStatus,
} from './settings';
import { packRemoteInFolder, tidyHistory } from './tidy-history';

/** How often to start again because another machine pushed first. */
const ROUNDS = 5;

/** Fetches, merges and pushes. A failure is part of the result, which is kept for `syncStatus`. */
export async function sync(library: Library): Promise<SyncResult> {
  const { home } = library;
  remoteOf(home);
  return alone(library, async () => {
    const result: SyncResult = { time: '', received: 0, sent: 0, secrets: [], failed: [] };
    // By the end another library may be in use.
    const resultPath = lastResultPath(home);
    try {
      await library.locked((library) => changeSyncSettings(library, {}));
      await syncAndTidy(heldInPlace(library), result);
    } catch (error) {
      result.error = explain(errorMessage(error));
    }
    result.time = new Date().toISOString();
    result.secrets = uniqBy(result.secrets, ({ id }) => id);
    result.failed = uniqBy(result.failed, ({ reason, source }) => `${source} ${reason}`);
    await writeDurably(resultPath, JSON.stringify(result));
    return result;
  });
}

function remoteOf(home: Home): string {
  const { remote } = readSyncSettings(home);
  if (!remote) throw coded('syncOff');
  return parseRemote(remote);
}

async function syncAndTidy(library: Library, result: SyncResult): Promise<void> {
  const [remote, folder] = [remoteOf(library.home), syncFolder(library.home)];
  const [failure] = await attemptAsync(() => exchange(library, remote, folder, result));
  // A push that keeps failing leaves a commit behind each time.
  const [untidy] = await attemptAsync(() => tidyHistory(join(folder, 'git'), savedLedger(folder)));
  if (failure ?? untidy) throw failure ?? untidy;
  // Failing at this costs only room.
  if (result.sent > 0) await packRemoteInFolder(remote, join(folder, 'git')).catch(() => {});
}

async function exchange(library: Library, remote: string, folder: string, result: SyncResult): Promise<void> {
  const settings = readSyncSettings(library.home);
  const pairing = pairingOf(library, remote);
  await using git = await Repository.open(gitFolder(library.home));
  await assertPrivate(git.folder, remote);

  let head = await git.fetch(remote);
  for (let count = 1; ; count++) {
    const ledger = await SyncLedger.open(folder, pairing, git, head);
    const round = { library, git, ledger, tree: await git.tree(head), result };
    result.failed = [];
    await reconcile(library);
    await pullChats(round);
    await pullFiles(round);
    await orLeave(round, 'Renamed projects', () => settleProjects(library));
    if (result.received > 0) await orLeave(round, 'Working folders', () => gatherSessions(library));
    await ledger.save(head);

    const outgoing = new Outgoing(round, new Set(settings.allowed));
    await outgoing.gather();
    // Or its files would look deleted.
    assertLibrary(library);
    if (result.secrets.length > 0) return;
    if (outgoing.changes.size === 0) return ledger.save(head);

    const commit = await git.commit(head, outgoing.changes);
    await ledger.propose(commit);
    try {
      await git.push(remote, commit);
      ledger.confirm();
      result.sent = outgoing.places.size;
      return;
    } catch (error) {
      const before = head;
      head = await git.fetch(remote);
      if (head === before || count === ROUNDS) throw error;
    }
  }
}

/** Null turns sync off, and removes this machine's copy of git's history. */
export function setRemote(library: Library, address: string | null, cwd?: string): Promise<void> {
  const { home } = library;
  return alone(library, async () => {
    const remote = address === null ? null : parseRemote(address, cwd);
    if (remote === readSyncSettings(home).remote) return;
    const chosenFor = heldInPlace(library);
    if (remote) await assertPrivate((await Repository.open(gitFolder(home))).folder, remote);
    await library.locked(async (library) => {
      assertLibrary(chosenFor);
      // First, since the ledger may be all that says whose the old remote is.
      await changeSyncSettings(library, {});
      rmSync(syncFolder(home), { recursive: true, force: true });
      await changeSyncSettings(library, { remote, allowed: [], ...(!remote && { automatic: false }) });
    });
  });
}

export function setAutomatic(library: Library, automatic: boolean): Promise<void> {
  return library.locked((library) => changeSyncSettings(library, { automatic }));
}

/** Erases some of what the last sync stopped at, or lets it through. */
export async function settleFindings(
  library: Library,
  ids: string[],
  choice: 'erase' | 'allow',
): Promise<void> {
  const { home } = library;
  const { last } = syncStatus(home);
  const places = new Map(last?.secrets.map(({ id, place }) => [id, place]));
  const unknown = ids.find((id) => !places.has(id));
  if (unknown !== undefined) throw coded('noSuchFinding', { unknown });
  if (choice === 'allow')
    return library.locked((library) =>
      changeSyncSettings(library, { allowed: union(readSyncSettings(home).allowed, ids) }),
    );

  await reconcile(library);
  const chosenPlaces = uniq(ids.map((id) => places.get(id) ?? ''));
  // A chat that the cap has moved still syncs, and can be changed only outside the Trash.
  await restoreChats(
    library,
    chosenPlaces.filter((place) => readDeletedRecord(library, place)?.capped),
  );
  const chosen = new Set(ids);
  for (const place of chosenPlaces) {
    const erase = chatId.safeParse(place).success ? eraseFromChat : eraseFromFile;
    await library.locked((library) => erase(library, place, chosen));
  }
  await reconcile(library);
  await eraseWhatIsDue(home);
  await eraseRemnants(library);
}

/** One sync at a time, across processes. This is not the library's lock, so saves go on meanwhile. */
async function alone<Result>({ home }: Library, work: () => Promise<Result>): Promise<Result> {
  const lock = new Lock(join(home.state, 'sync.lock'));
  let hasBegun = false;
  try {
    return await lock.hold(() => {
      hasBegun = true;
      return work();
    });
  } catch (cause) {
    throw hasBegun ? cause : coded('syncUnderWay', { cause });
  } finally {
    lock.close();
  }
}
