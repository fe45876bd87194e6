import { join } from 'node:path';
import type { SyncResult, SyncStatus } from '#shared/sync';
import type { Home } from '../../system/home';
import { readSaved } from './ledger';
import { withoutCredentials } from './remote';
import { readSyncSettings } from './settings';

/** Where sync keeps its data about the library in use. */
export const syncFolder = (home: Home): string => join(home.state, readSyncSettings(home).data);

export const gitFolder = (home: Home): string => join(syncFolder(home), 'git');

export const lastResultPath = (home: Home): string => join(syncFolder(home), 'last.json');

export function syncStatus(home: Home): SyncStatus {
  const { remote, automatic } = readSyncSettings(home);
  const last = (remote && readSaved<SyncResult>(lastResultPath(home))) || null;
  return { remote: remote && withoutCredentials(remote), automatic, last };
}
