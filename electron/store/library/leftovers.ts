// What a process that is killed leaves behind: hidden temporary files, which hold text, and unfinished erasing.

import { existsSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { errorCode } from '#shared/base/errors';
import { entriesOf, isAbandoned, isLeftover } from '../../system/files';
import { rmSync } from '../../system/held-files';
import type { Home } from '../../system/home';
import { walkTree } from '../../system/walk-tree';
import type { Library } from './library';

/** There while someone writes. Whoever gets the lock and finds it knows that the last holder was killed. */
const flagOf = ({ home }: Library): string => join(home.state, 'library.writing');

/** Ends the name of a file in the Trash whose erasing has begun. */
export const BEING_ERASED = '.erasing';

export const isBeingErased = (name: string): boolean => name.endsWith(BEING_ERASED);

export function namesBeingErased(root: string): string[] {
  return entriesOf(join(root, 'trash')).flatMap(({ name }) => (isBeingErased(name) ? name : []));
}

/** There while erased words may still be in the index's files. */
export const remnantsFlag = ({ state }: Home): string => join(state, 'index.erasing');

export function hasUnfinishedErasing({ root, home }: Library): boolean {
  return existsSync(remnantsFlag(home)) || Boolean(attempt(() => namesBeingErased(root))[1]?.length);
}

/** Needs the lock. */
export async function flaggingWrites<Result>(
  library: Library,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const flag = flagOf(library);
  if (existsSync(flag)) sweepLibrary(library);
  // On a full disk, deleting has to work without it.
  else attempt(() => writeFileSync(flag, '', { mode: 0o600 }));
  try {
    return await work();
  } finally {
    attempt(() => rmSync(flag));
  }
}

/** Never waits for another process. A power cut may take the flag, so it also looks once after the computer starts. */
export async function removeLeftovers(library: Library, wereSeen: boolean): Promise<void> {
  sweepHome(library);
  const swept = join(library.home.state, 'library.swept');
  const sweptAt = statSync(swept, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const isDue = (): boolean =>
    wereSeen || sweptAt < Date.now() - uptime() * 1000 || existsSync(flagOf(library));
  if (!isDue()) return;
  const sweep = (): void => {
    if (!isDue()) return;
    sweepLibrary(library);
    attempt(() => rmSync(flagOf(library)));
    attempt(() => writeFileSync(swept, '', { mode: 0o600 }));
  };
  await library.lock.hold(sweep, 0).catch((error) => {
    if (errorCode(error) !== 'lockBusy') throw error;
  });
}

/** Hidden files and folders are other programs' business, except for our own temporary files. */
export const isOthersHidden = ({ name }: { name: string }): boolean =>
  name.startsWith('.') && !isLeftover(name);

/** Needs the lock, under which no live writer has a temporary file in the library. */
export function sweepLibrary({ root }: Library): void {
  const { files } = walkTree(root, { skips: isOthersHidden });
  for (const path of files.filter(isLeftover)) attempt(() => rmSync(join(root, path)));
}

/** Drafts, checkpoints and settings are written without the lock, so here only a dead process's files go. */
export function sweepHome({ home }: Library): void {
  for (const folder of [home.config, home.cache, ...sweep(home.state)]) sweep(folder);
}

/** Returns the folders inside. A place that is read-only or unreadable is no reason to stop. */
function sweep(folder: string): string[] {
  const [, entries] = attempt(() => entriesOf(folder));
  return (entries ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (isAbandoned(entry.name)) attempt(() => rmSync(path, { recursive: true }));
    return entry.isDirectory() && !entry.name.startsWith('.') ? path : [];
  });
}
