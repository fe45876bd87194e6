import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { writeDurably } from '../system/files';
import type { Home } from '../system/home';

/** In the config folder, so that nothing which syncs can choose where the library goes. */
export const SETTINGS_FILE = 'sync.json';

const schema = z.object({
  remote: z.string().nullable().default(null),
  automatic: z.boolean().default(false),
  /** The findings that the user let through to this remote. */
  allowed: z.array(z.string()).default([]),
});

export type SyncSettings = z.infer<typeof schema>;

export function readSyncSettings(home: Home): SyncSettings {
  const path = join(home.config, SETTINGS_FILE);
  try {
    return schema.parse(existsSync(path) ? JSON.parse(readFileSync(path, 'utf8').trim()) : {});
  } catch (cause) {
    throw new Error(`Sync is paused because ${path} cannot be read. Repair it, or delete it.`, { cause });
  }
}

/** The caller holds the library's lock. */
export function changeSyncSettings(home: Home, changes: Partial<SyncSettings>): Promise<void> {
  const settings = { ...readSyncSettings(home), ...changes };
  return writeDurably(join(home.config, SETTINGS_FILE), `${JSON.stringify(settings, null, 2)}\n`);
}
