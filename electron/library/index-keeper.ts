import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ChatIndex, removeIndex } from '../search/chat-index';
import type { Home } from '../system/home';
import { withLockSync } from './lock';

/** Tells one index file from the next. Undefined when there is none, or it has been emptied. */
export function indexIdentity({ cache }: Home): bigint | undefined {
  const stats = statSync(join(cache, 'index.sqlite'), { throwIfNoEntry: false, bigint: true });
  return stats?.size ? stats.ino : undefined;
}

/** Keeps a connection to the index that all processes share, though its file can be removed at any time. */
export class IndexKeeper {
  private opened: { index: ChatIndex; identity?: bigint };
  private isDamaged = false;

  constructor(private readonly home: Home) {
    this.opened = this.open();
  }

  get current(): ChatIndex {
    return this.opened.index;
  }

  /** The next `renew` replaces it. */
  condemn(): void {
    this.isDamaged = true;
  }

  /** Says whether it moved on to another index, which may be empty. */
  renew(): boolean {
    const { index, identity } = this.opened;
    if (!this.isDamaged && identity === indexIdentity(this.home)) return false;
    this.opened = this.open();
    this.isDamaged = false;
    index.close();
    return true;
  }

  /** One at a time, or a process could remove the index that another has just made. */
  private open(): IndexKeeper['opened'] {
    const path = join(this.home.cache, 'index.sqlite');
    return withLockSync(join(this.home.state, 'index.lock'), () => {
      const found = indexIdentity(this.home);
      // SQLite's two files beside a missing index describe the old one, and would spoil the new.
      if (found === undefined || (this.isDamaged && found === this.opened.identity)) removeIndex(path);
      return { index: new ChatIndex(path), identity: indexIdentity(this.home) };
    });
  }
}
