// An agent often works in a git worktree, which belongs to the project that it was made from.
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { attempt } from 'es-toolkit';

/** Where Claude Code, Gemini CLI and Qwen Code put theirs. */
const INSIDE_REPOSITORY = /[\\/]\.(?:claude|gemini|qwen)[\\/]worktrees[\\/][^\\/]+/;
const LONGEST_POINTER = 4096;

export interface Worktree {
  root: string;
  repository: string;
}

/** The same place in the main checkout, for a folder in a worktree. Any other folder is returned as it is. */
export function repositoryFolder(folder: string, worktree = worktreeAround(folder)): string {
  if (!worktree) return folder.replace(INSIDE_REPOSITORY, '');
  return join(worktree.repository, folder.slice(worktree.root.length));
}

/** Only while it exists, since a worktree names its repository in its `.git` file. */
export function worktreeAround(folder: string): Worktree | undefined {
  // The path comes from a transcript, and on Windows one such as \\host\share would open a connection.
  if (!isAbsolute(folder) || /^[\\/]{2}/.test(folder)) return undefined;
  for (let root = folder; root !== dirname(root); root = dirname(root)) {
    const own = /^gitdir: (.+)/.exec(pointerIn(join(root, '.git')) ?? '')?.[1];
    // A submodule has such a file too.
    const shared = own && /^(.+)[\\/]worktrees[\\/][^\\/]+$/.exec(resolve(root, own))?.[1];
    if (shared) return { root, repository: basename(shared).startsWith('.') ? dirname(shared) : shared };
  }
  return undefined;
}

/** The path that one of git's one-line files holds. */
export function pointerIn(path: string): string | undefined {
  const [, text] = attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < LONGEST_POINTER ? readFileSync(path, 'utf8').trim() : undefined;
  });
  return text ?? undefined;
}
