import { type Dirent, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { coded, errorCode, errorMessage } from '#shared/base/errors';
import { entriesOf, isWithin } from './files';
/** Paths are relative to the root, with forward slashes, and a folder comes before what it holds. */
export interface Tree {
  files: string[];
  folders: string[];
  /** The folders and links that could not be looked into, and why. */
  failures: Map<string, string>;
}

export interface Walk {
  /** Of the root's entries, only these. */
  tops?: string[];
  skips?(entry: Dirent, path: string): boolean;
  /** Whether a link is followed, listed as a file, or left out. A top is always followed. */
  links?: 'follow' | 'list' | 'skip';
  /** It stops once it has found more files than this. */
  most?: number;
}

/**
 * What cannot be read stops nothing else. A folder that can be reached in several ways from one of the root's
 * entries is listed once, by its own name if it has one there.
 */
export function walkTree(root: string, walk: Walk = {}): Tree {
  const tree: Tree = { files: [], folders: [], failures: new Map() };
  for (const _ of walkSteps(root, walk, tree));
  return tree;
}

/** Fills the tree a folder at a time, for a caller that has to stay responsive. */
export function* walkSteps(
  root: string,
  { tops, skips, links = 'follow', most = Infinity }: Walk,
  tree: Tree,
): Generator<void> {
  function* visit(
    path: string,
    entry: Dirent,
    visited: Set<string>,
    waiting: [string, Dirent][],
  ): Generator<void> {
    try {
      const kind = entry.isSymbolicLink() ? statSync(join(root, path)) : entry;
      if (kind.isFile()) tree.files.push(path);
      if (!kind.isDirectory() || tree.files.length > most) return;
      const real = realpathSync(join(root, path));
      if (
        entry.isSymbolicLink() &&
        [root, entry.parentPath].some((inner) => isWithin(real, realpathSync(inner)))
      )
        throw coded('linkLoops');
      if (visited.has(real)) return;
      visited.add(real);
      const entries = entriesOf(join(root, path));
      tree.folders.push(path);
      yield;
      for (const each of entries) {
        const inner = `${path}/${each.name}`;
        if (!isFollowed(each, inner)) continue;
        if (each.isFile()) tree.files.push(inner);
        else if (each.isSymbolicLink()) waiting.push([inner, each]);
        else yield* visit(inner, each, visited, waiting);
      }
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') tree.failures.set(path, errorMessage(error));
      else if (entry.isSymbolicLink()) tree.failures.set(path, 'It is a link to something that is missing.');
    }
  }

  function isFollowed(entry: Dirent, path: string): boolean {
    if (skips?.(entry, path)) return false;
    if (entry.isSymbolicLink() && links === 'list') tree.files.push(path);
    return !entry.isSymbolicLink() || links === 'follow';
  }

  for (const top of entriesOf(root).filter(
    (each) => tops?.includes(each.name) ?? isFollowed(each, each.name),
  )) {
    const visited = new Set<string>();
    const waiting: [string, Dirent][] = [[top.name, top]];
    for (const [path, entry] of waiting) yield* visit(path, entry, visited, waiting);
  }
}

/** For a job that would take what it could not see for something that is gone. */
export function wholeTree(root: string, walk: Walk): Tree {
  const tree = walkTree(root, walk);
  for (const [path, reason] of tree.failures)
    throw coded('folderUnreadable', { path: join(root, path), reason });
  return tree;
}
