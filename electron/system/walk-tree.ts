import { type Dirent, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage } from '#shared/text';
import { entriesOf, errorCode } from './files';
import { isWithin } from './is-inside';

/** Paths are relative to the root, with forward slashes. */
export interface Tree {
  files: string[];
  folders: string[];
  /** The folders and links that could not be looked into, and why. */
  failures: Map<string, string>;
}

/**
 * All that is under some of a root's folders, through links too. A folder that can be reached in several ways
 * from one of them is listed once, by its own name if it has one there. What cannot be read stops nothing else.
 */
export function walkTree(root: string, isSkipped: (name: string) => boolean, tops?: string[]): Tree {
  const tree: Tree = { files: [], folders: [], failures: new Map() };
  const realRoot = realpathSync(root);

  function visit(path: string, entry: Dirent, visited: Set<string>, links: [string, Dirent][]): void {
    try {
      const kind = entry.isSymbolicLink() ? statSync(join(root, path)) : entry;
      if (kind.isFile()) tree.files.push(path);
      if (!kind.isDirectory()) return;
      const real = realpathSync(join(root, path));
      if ([realRoot, realpathSync(entry.parentPath)].some((inner) => isWithin(real, inner)))
        throw new Error('It is a link to a folder that holds it.');
      if (visited.has(real)) return;
      visited.add(real);
      const entries = entriesOf(join(root, path));
      tree.folders.push(path);
      for (const each of entries.filter(({ name }) => !isSkipped(name))) {
        if (each.isFile()) tree.files.push(`${path}/${each.name}`);
        else if (each.isSymbolicLink()) links.push([`${path}/${each.name}`, each]);
        else visit(`${path}/${each.name}`, each, visited, links);
      }
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') tree.failures.set(path, errorMessage(error));
      else if (entry.isSymbolicLink()) tree.failures.set(path, 'It is a link to something that is missing.');
    }
  }

  for (const top of entriesOf(root).filter(({ name }) => tops?.includes(name) ?? !isSkipped(name))) {
    const visited = new Set<string>();
    const waiting: [string, Dirent][] = [[top.name, top]];
    for (const [path, entry] of waiting) visit(path, entry, visited, waiting);
  }
  return tree;
}
