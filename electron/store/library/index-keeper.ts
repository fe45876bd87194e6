import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { Home } from '../../system/home';
import { withLockSync } from '../../system/lock';
import { openDatabase } from '../../system/sqlite';
import { type Cache, cachePath, removeCache } from '../index/cache';
import { ChatIndex } from '../index/chat-index';
import { INDEX_VERSION } from '../index/schema';

const pathIn = ({ cache }: Home): string => join(cache, 'index.sqlite');

/** Tells one index file from the next. Undefined when there is none, or it has been emptied. */
export function indexIdentity(home: Home): bigint | undefined {
  const stats = statSync(cachePath(pathIn(home)), { throwIfNoEntry: false, bigint: true });
  return stats?.size ? stats.ino : undefined;
}

/** Keeps a connection to the index that all processes share, though its file can be removed at any time. */
export class IndexKeeper {
  /** The connection to the vectors, once `vectorsOf` has made one. */
  vectors?: { cache: Cache; inode?: number };
  private opened: { index: ChatIndex; identity?: bigint };
  private isDamaged = false;

  constructor(private readonly home: Home) {
    this.opened = this.open();
  }

  get current(): ChatIndex {
    return this.opened.index;
  }

  /** The next `renew` replaces it. */
  markDamaged(): void {
    this.isDamaged = true;
  }

  /** Says whether it moved on to another index, which may be empty. */
  renew(): boolean {
    const { index, identity } = this.opened;
    if (!this.isDamaged && identity === indexIdentity(this.home)) return false;
    // Two versions at once would replace each other's index for ever, so the older gives way.
    if (indexIdentity(this.home) && versionAt(cachePath(pathIn(this.home))) > INDEX_VERSION)
      throw coded('versionOutdated');
    this.opened = this.open();
    this.isDamaged = false;
    index.close();
    return true;
  }

  closeVectors(): void {
    this.vectors?.cache.close();
    this.vectors = undefined;
  }

  /** One at a time, or a process could remove the index that another has just made. */
  private open(): IndexKeeper['opened'] {
    const path = pathIn(this.home);
    return withLockSync(join(this.home.state, 'index.lock'), () => {
      const found = indexIdentity(this.home);
      // SQLite's two files beside a missing index describe the old one, and would spoil the new.
      if (found === undefined || (this.isDamaged && found === this.opened.identity)) removeCache(path);
      return { index: new ChatIndex(path), identity: indexIdentity(this.home) };
    });
  }
}

function versionAt(path: string): number {
  using database = openDatabase(path, 0);
  return Number(attempt(() => database.prepare('PRAGMA user_version').get()?.user_version)[1]);
}
