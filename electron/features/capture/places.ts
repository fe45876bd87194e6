// Which project a session belongs to. A worktree counts as its repository, even once it has been removed.

import { type Dirent, existsSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import Conf from 'conf';
import { attempt, memoize, once } from 'es-toolkit';
import type { Session } from '../../formats/agents/session';
import { pointerIn, repositoryFolder, type Worktree, worktreeAround } from '../../formats/agents/worktrees';
import { entriesOf } from '../../system/files';
import type { Home } from '../../system/home';
import { durable } from '../../system/settings-file';
import { walkTree } from '../../system/walk-tree';
import { startGit } from '../sync/git';
import { holdsAll, readCaptureSettings, withoutLinks } from './settings';

/** Codex names a worktree after its repository. */
const CODEX_WORKTREE = /^.*[\\/]worktrees[\\/][0-9a-f]{4,}[\\/]([^\\/]+)/;
const DEEPEST_REPOSITORY = 3;

export class Places {
  /** The repository of each worktree that was seen. It is no cache, since nothing else may know by now. */
  private readonly store: Conf<{ repositories: Record<string, string> }>;
  private readonly remembered = once(() => this.store.get('repositories', {}));
  private readonly leftOut = once(() =>
    readCaptureSettings(this.home).leftOut.filter((path) => !holdsAll(path)),
  );
  /** Those that are left out, wholly or in part. */
  private readonly repositories = once(() =>
    this.leftOut().flatMap((path) => [...foldersAbove(path).filter(isRepository), ...repositoriesIn(path)]),
  );
  private readonly repositoryWith = memoize(async (commit: string) => {
    const env = { GIT_ALLOW_PROTOCOL: 'none' };
    for (const repository of this.repositories()) {
      const { finished } = startGit(join(repository, '.git'), ['cat-file', '-e', commit], { env });
      if (
        await finished.then(
          () => true,
          () => false,
        )
      )
        return repository;
    }
    return undefined;
  });

  constructor(private readonly home: Home) {
    this.store = durable(
      new Conf({
        cwd: home.state,
        configName: 'worktrees',
        configFileMode: 0o600,
        clearInvalidConfig: true,
      }),
    );
  }

  /** Notes the worktrees that the left-out repositories have now, in case they are gone when capture next runs. */
  readonly rememberLeftOut = once((): void => {
    for (const repository of this.repositories()) {
      const list = join(repository, '.git', 'worktrees');
      for (const { name } of attempt(() => entriesOf(list))[1] ?? []) {
        const marker = pointerIn(join(list, name, 'gitdir'));
        if (marker) this.remember({ root: dirname(resolve(list, name, marker)), repository });
      }
    }
  });

  async folderOf({ cwd, commit }: Pick<Session, 'cwd' | 'commit'>): Promise<string | undefined> {
    if (!cwd) return undefined;
    const present = worktreeAround(cwd);
    if (present) this.remember(present);
    const isGone = !present && !existsSync(cwd);
    return repositoryFolder(cwd, isGone ? await this.formerWorktree(cwd, commit) : present);
  }

  private async formerWorktree(cwd: string, commit = ''): Promise<Worktree | undefined> {
    this.rememberLeftOut();
    for (const root of [cwd, ...foldersAbove(cwd)]) {
      const repository = this.remembered()[root] ?? this.remembered()[withoutLinks(root)];
      if (repository) return { root, repository };
    }
    const [root = cwd, name] = CODEX_WORKTREE.exec(cwd) ?? [];
    const named = this.leftOut().flatMap((path) => [path, ...foldersAbove(path)]);
    const namesake = [...this.repositories(), ...named].find((path) => basename(path) === name);
    if (namesake) return { root, repository: namesake };
    const repository = /^[0-9a-f]{40,64}$/.test(commit) ? await this.repositoryWith(commit) : undefined;
    if (!repository || cwd.startsWith(repository + sep)) return undefined;
    this.remember({ root, repository });
    return { root, repository };
  }

  private remember({ root, repository }: Worktree): void {
    if (this.remembered()[root] === repository) return;
    this.remembered()[root] = repository;
    this.store.set('repositories', { ...this.store.get('repositories'), [root]: repository });
  }
}

const isRepository = (folder: string): boolean => existsSync(join(folder, '.git'));

function foldersAbove(path: string): string[] {
  const above = dirname(path);
  return above === dirname(above) ? [] : [above, ...foldersAbove(above)];
}

function repositoriesIn(folder: string): string[] {
  const skips = (entry: Dirent, path: string): boolean =>
    !entry.isDirectory() ||
    /^(\.|node_modules$)/.test(entry.name) ||
    path.split('/').length > DEEPEST_REPOSITORY ||
    isRepository(entry.parentPath);
  const [, tree] = attempt(() => walkTree(folder, { skips }));
  return ['', ...(tree?.folders ?? [])].map((path) => join(folder, path)).filter(isRepository);
}
