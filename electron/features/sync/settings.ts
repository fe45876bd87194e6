// A remote belongs to its library. This computer keeps one entry for each library that has had one.

import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { SyncResult, SyncStatus } from '#shared/sync';
import type { Library, Locked } from '../../store/library/library';
import { libraryIdOf, lineageOf, ownedBy, ownerOf } from '../../store/library/lineage';
import { libraryRootOf, locationFile } from '../../store/library/location';
import { likelyIdsIn, locationOf } from '../../store/library/own-files';
import { hashOf } from '../../system/hash';
import type { Home } from '../../system/home';
import { settingsPath } from '../../system/home';
import { readSettings, settingsFile } from '../../system/settings-file';
import { readSaved, savedLedger } from './ledger';
import { parseRemote, withoutCredentials } from './remote';

const choices = z.object({
  remote: z.string().nullable().default(null),
  automatic: z.boolean().default(false),
  /** The findings that the user let through to this remote. */
  allowed: z.array(z.string()).default([]),
  /** The folder in the state folder that has git's data, the ledger and the last result. */
  data: z
    .string()
    .regex(/^sync(-\d+)?$/)
    .default('sync'),
});
const entry = choices.extend({ id: z.string(), root: z.string() });
/** Choices outside `libraries` name no library, as the first release wrote them. */
const schema = choices.extend({ libraries: z.array(entry).default([]) });

export type SyncSettings = z.infer<typeof choices>;
type Saved = z.infer<typeof schema>;

export const pairingOf = (library: Pick<Library, 'home' | 'root'>, remote: string): string =>
  hashOf(parseRemote(remote), lineageOf(library));

/** Those of the library in use. */
export function readSyncSettings(home: Home): SyncSettings {
  const saved = readAll(home);
  return choices.parse(ownIn(saved, home, libraryRootOf(home)) ?? unused(saved));
}

/** Also notes where the library is now. */
export async function changeSyncSettings(library: Locked, changes: Partial<SyncSettings>): Promise<void> {
  const { home } = library;
  const root = locationOf(library);
  const saved = readAll(home);
  const own = ownIn(saved, home, root);
  const known = saved.libraries.find((each) => each === own);
  const changed = entry.parse({
    ...(own ?? unused(saved)),
    ...changes,
    ...(await ownerOf(library, known?.id)),
  });
  if (isDeepStrictEqual(changed, known)) return;
  const libraries = [...saved.libraries.filter((each) => each !== own), changed];
  const all = { ...(own !== saved && saved.remote && saved), libraries };
  settingsFile(home, 'sync').store = all;
}

/** In the config folder, so that nothing which syncs can choose where the library goes. */
const readAll = (home: Home): Saved => readSettings(home, 'sync', schema, 'Sync');

function ownIn(saved: Saved, home: Home, root: string): SyncSettings | undefined {
  const own = ownedBy(root, saved.libraries);
  if (own) return own;
  // A copy from before the library had an id may have been put back in its place, or a marker alone.
  const earlier = libraryIdOf(root) ? [] : saved.libraries.filter((each) => each.root === root);
  const restored = earlier.find((each) => readdirSync(root).length === 1 || wasSyncedWith(each, home, root));
  if (restored || !saved.remote) return restored;
  const hasStayed = (): boolean =>
    (statSync(locationFile(home), { throwIfNoEntry: false })?.mtimeMs ?? 0) <=
    statSync(settingsPath(home, 'sync')).mtimeMs;
  return (wasSyncedWith(saved, home, root) ?? hasStayed()) ? saved : undefined;
}

/** Whether the ledger is of this very folder, or knows most of its chats. Undefined if it says nothing. */
function wasSyncedWith({ remote, data }: SyncSettings, home: Home, root: string): boolean | undefined {
  const ledger = savedLedger(join(home.state, data));
  if (!remote || !ledger || !existsSync(root)) return undefined;
  if (ledger.pairing === pairingOf({ home, root }, remote)) return true;
  const synced = new Set(ledger.chatAt.map(([, id]) => id));
  const ids = likelyIdsIn({ root });
  return ids.filter((id) => synced.has(id)).length > ids.length / 2;
}

/** For a library that has no entry yet. */
function unused(saved: Saved): SyncSettings {
  const taken = [...saved.libraries, ...(saved.remote ? [saved] : [])].map(({ data }) => data);
  let data = 'sync';
  for (let number = 2; taken.includes(data); number++) data = `sync-${number}`;
  return choices.parse({ data });
}

/** Where sync keeps its data about the library in use. */
export const syncFolder = (home: Home): string => join(home.state, readSyncSettings(home).data);

export const gitFolder = (home: Home): string => join(syncFolder(home), 'git');

export const lastResultPath = (home: Home): string => join(syncFolder(home), 'last.json');

export function syncStatus(home: Home): SyncStatus {
  const { remote, automatic } = readSyncSettings(home);
  const last = (remote && readSaved<SyncResult>(lastResultPath(home))) || null;
  return { remote: remote && withoutCredentials(remote), automatic, last };
}
