import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { coded, errorCode } from '#shared/base/errors';
import { readJson, type Stamp, stampOf, writeDurably } from '../../system/files';
import { randomId } from '../../system/hash';
import type { Home } from '../../system/home';
import { FORMAT } from '../chats/new-chat';

/** A library's folder, whether or not it is open. */
export interface LibraryFolder {
  root: string;
}

export const MARKER = 'library.json';
/** In the config folder. It records that a library was made, so that a missing one is never replaced by an empty one. */
export const LOCATION_FILE = 'library-location.json';

export const locationFile = (home: Home): string => join(home.config, LOCATION_FILE);

/**
 * Returns a function that says where the library is now, whichever process moved it last. Only the very
 * first use creates the library.
 */
export async function locateLibrary(home: Home): Promise<() => string> {
  const file = locationFile(home);
  if (!existsSync(file)) {
    await createOnce(join(home.defaultLibrary, MARKER), { format: FORMAT, id: randomId() });
    await createOnce(file, {});
  }
  let known: { root: string; stamp?: Stamp } = { root: home.defaultLibrary };
  return () => {
    const stamp = stampOf(file);
    if (stamp && stamp !== known.stamp) known = { root: pathIn(file) ?? home.defaultLibrary, stamp };
    return known.root;
  };
}

/** For code that has not opened the library. */
export function libraryRootOf(home: Home): string {
  return (existsSync(locationFile(home)) && pathIn(locationFile(home))) || home.defaultLibrary;
}

function pathIn(file: string): string | undefined {
  try {
    return readJson<{ path?: string }>(file).path;
  } catch (cause) {
    throw coded('locationUnreadable', { file, cause });
  }
}

/** Needs the lock. */
export function recordLocation(home: Home, path: string): Promise<void> {
  return writeDurably(locationFile(home), `${JSON.stringify({ path })}\n`);
}

export function assertLibrary({ root }: LibraryFolder): void {
  if (existsSync(join(root, MARKER))) return;
  throw coded('libraryMissing', { root, marker: MARKER });
}

/** Other programs have a library.json too, so the name alone does not tell. */
export function isLibrary(folder: string): boolean {
  try {
    return typeof readJson(join(folder, MARKER)).format === 'number';
  } catch {
    return false;
  }
}

async function createOnce(path: string, content: object): Promise<void> {
  try {
    await writeDurably(path, `${JSON.stringify(content)}\n`, null);
  } catch (error) {
    if (errorCode(error) !== 'fileChanged') throw error;
  }
}
