import { createReadStream, createWriteStream, lstatSync, type Stats } from 'node:fs';
import { mkdir, readlink, symlink, utimes } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { chunk } from 'es-toolkit';
import { allEnded } from '#shared/base/async';
import { errorCode } from '#shared/base/errors';
import { isLeftover, isWithin, type Stamp, stampFrom, syncFolders } from './files';
import { rm } from './held-files';
import type { Tree } from './walk-tree';
import { wholeTree } from './walk-tree';

const IN_FLIGHT = 32;

/** The files copied so far, by relative path, each with the stamp that its original had. */
export type Copied = Map<string, Stamp>;

/** Like `stampOf`, but of a link itself. */
export function ownStampOf(path: string): Stamp | null {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats ? stampFrom(stats) : null;
}

/** Links are not followed. The first folder is the root. */
export function treeOf(root: string): Tree {
  const tree = wholeTree(root, { links: 'list' });
  return { ...tree, folders: ['', ...tree.folders] };
}

/** Durably copies the files that are new or changed since `copied` was filled, and notes them there. */
export async function copyChanges(
  from: string,
  to: string,
  copied: Copied,
  onProgress?: (copied: number, total: number) => void,
): Promise<void> {
  const { files, folders } = treeOf(from);
  for (const folder of folders) await mkdir(join(to, folder), { recursive: true, mode: 0o700 });
  const changed = files.filter(
    (path) => !isLeftover(path) && ownStampOf(join(from, path)) !== copied.get(path),
  );

  async function copy(path: string): Promise<void> {
    const stats = lstatSync(join(from, path), { throwIfNoEntry: false });
    if (!stats) return;
    try {
      if (copied.has(path)) await rm(join(to, path), { force: true });
      await (stats.isSymbolicLink() ? copyLink(from, to, path) : copyFile(from, to, path, stats));
      copied.set(path, stampFrom(stats));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT' || ownStampOf(join(from, path))) throw error;
      // Removed while it was being copied.
      await rm(join(to, path), { force: true });
    }
  }

  for (const [number, paths] of chunk(changed, IN_FLIGHT).entries()) {
    onProgress?.(number * IN_FLIGHT, changed.length);
    await allEnded(paths.map(copy));
  }
  const touched = new Set(changed.map((path) => dirname(path)).flatMap((path) => [path, dirname(path)]));
  for (const some of chunk([...touched], IN_FLIGHT)) await syncFolders(some.map((path) => join(to, path)));
}

/** Removes the copies whose originals have gone. */
export async function copyRemovals(from: string, to: string, copied: Copied): Promise<void> {
  for (const path of copied.keys()) {
    if (ownStampOf(join(from, path))) continue;
    await rm(join(to, path), { force: true });
    copied.delete(path);
  }
}

async function copyFile(
  from: string,
  to: string,
  path: string,
  { mode, atime, mtime }: Stats,
): Promise<void> {
  await pipeline(
    createReadStream(join(from, path)),
    createWriteStream(join(to, path), { flags: 'wx', mode, flush: true }),
  );
  // A chat without a date takes its file's, and the Trash is in the order of its files' times.
  await utimes(join(to, path), atime, mtime);
}

/** A link within the folder leads to the copy, and a link out of it to the same place as before. */
async function copyLink(from: string, to: string, path: string): Promise<void> {
  const folder = dirname(join(from, path));
  const target = resolve(folder, await readlink(join(from, path)));
  await symlink(isWithin(from, target) ? relative(folder, target) : target, join(to, path));
}
