// Which of a kept folder's files a model may be sent. Secrets tend to be in hidden files and in those that git
// ignores, private chats are in a library and its backups, and links lead to what was never confirmed.

import { type Dirent, existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { attempt, memoize } from 'es-toolkit';
import ignore, { type Ignore } from 'ignore';
import { isBackupSet } from '../../../store/backups/backup-set';
import { isLibrary } from '../../../store/library/location';
import { type Tree, walkTree } from '../../../system/walk-tree';

const NOT_OWN_WORK = /^(\.|node_modules$|__pycache__$|venv$)/;

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

function verdictOf(
  { folder, rules }: IgnoreFile,
  path: string,
  isFolder: boolean,
): ReturnType<Ignore['test']> {
  return rules.test(relative(folder, path).replaceAll('\\', '/') + (isFolder ? '/' : ''));
}

export function filesToSend(root: string, most: number): Tree {
  /** Those of a folder and of the folders above it in its repository, the outermost first. */
  const ignoreFilesOf: (folder: string) => IgnoreFile[] = memoize((folder: string) => {
    const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
    const above = isTop ? [] : ignoreFilesOf(dirname(folder));
    const [, text] = attempt(() => readFileSync(join(folder, '.gitignore'), 'utf8'));
    return [
      // A folder that git ignores has been chosen all the same.
      ...(folder === root ? above.filter((file) => !verdictOf(file, root, true).ignored) : above),
      ...(text ? [{ folder, rules: ignore().add(text) }] : []),
    ];
  });
  const isOurs = memoize((folder: string) => isLibrary(folder) || isBackupSet(folder));

  function skips(entry: Dirent): boolean {
    const { name, parentPath } = entry;
    if (NOT_OWN_WORK.test(name) || isOurs(parentPath)) return true;
    const verdicts = ignoreFilesOf(parentPath).map((file) =>
      verdictOf(file, join(parentPath, name), entry.isDirectory()),
    );
    return !!verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored;
  }
  return walkTree(root, { links: 'skip', skips, most });
}
