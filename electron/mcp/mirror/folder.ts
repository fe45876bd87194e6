import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { type Owner, ownedBy, ownerOf } from '../../library/lineage';
import { libraryRootOf } from '../../library/location';
import { writeDurably } from '../../system/files';
import type { Home } from '../../system/home';

interface Settings {
  libraries?: (Owner & { folder?: string })[];
  /** As the first release wrote it. */
  folder?: string;
}

const settingsFile = (home: Home): string => join(home.config, 'mirror.json');

/** Whether there is one, or was: its copies may still be waiting to be removed. */
export function hasMirror(home: Home): boolean {
  return existsSync(settingsFile(home));
}

/** That of the library in use. */
export function mirrorFolder(home: Home): string | undefined {
  const { folder, libraries = [] } = readSettings(home);
  return folder || ownedBy(libraryRootOf(home), libraries)?.folder;
}

export async function recordMirrorFolder(home: Home, folder?: string): Promise<void> {
  const root = libraryRootOf(home);
  const libraries = attempt(() => readSettings(home))[1]?.libraries ?? [];
  const own = ownedBy(root, libraries);
  const all = [...libraries.filter((each) => each !== own), { ...(await ownerOf({ home, root })), folder }];
  await writeDurably(settingsFile(home), `${JSON.stringify({ libraries: all } satisfies Settings)}\n`);
}

/** A folder that names no library becomes that of the one in use. */
export async function claimMirrorFolder(home: Home): Promise<void> {
  const { folder } = readSettings(home);
  if (folder) await recordMirrorFolder(home, folder);
}

function readSettings(home: Home): Settings {
  if (!hasMirror(home)) return {};
  try {
    return JSON.parse(readFileSync(settingsFile(home), 'utf8').trim()) ?? {};
  } catch (cause) {
    throw new Error(`${settingsFile(home)} cannot be read. Choose the folder for Markdown copies again.`, {
      cause,
    });
  }
}
