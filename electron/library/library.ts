import { join } from 'node:path';
import type { ChatIndex } from '../search/chat-index';
import type { Home } from '../system/home';
import { isSqliteError } from '../system/sqlite';
import { IndexKeeper } from './index-keeper';
import { flaggingWrites } from './leftovers';
import { assertLibrary, locateLibrary } from './location';
import { Lock } from './lock';
import { followFiles } from './reconcile';

/** An open library. Each thread and process has its own; the lock keeps them from overwriting each other. */
export class Library {
  readonly keeper: IndexKeeper;
  /** Use `locked`, unless the library may be missing. */
  readonly lock: Lock;
  private refilling?: Promise<unknown>;

  private constructor(
    readonly home: Home,
    private readonly locate: () => string,
  ) {
    this.keeper = new IndexKeeper(home);
    this.lock = new Lock(join(home.state, 'library.lock'));
  }

  static async open(home: Home): Promise<Library> {
    return new Library(home, await locateLibrary(home));
  }

  /** Where the library is now. It can be moved at any time except under the lock, so do not keep this. */
  get root(): string {
    return this.locate();
  }

  /** It is replaced if its file is removed or damaged, so do not keep this either. */
  get index(): ChatIndex {
    return this.keeper.current;
  }

  /** Every change to the library or the index happens inside this. It is not re-entrant. */
  async locked<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    await this.mendIndex();
    return this.lock.hold(() => {
      assertLibrary(this.root);
      return flaggingWrites(this, work);
    });
  }

  /** If the index has gone, it is rebuilt first. If it proves damaged, it is rebuilt and `work` runs again. */
  async withIndex<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    await this.mendIndex();
    try {
      return await work();
    } catch (error) {
      if (!isSqliteError(error, 'damaged')) throw error;
      this.keeper.condemn();
      await this.mendIndex();
      return work();
    }
  }

  close(): void {
    this.index.close();
    this.lock.close();
  }

  private async mendIndex(): Promise<void> {
    if (this.keeper.renew())
      this.refilling = followFiles(this).finally(() => {
        this.refilling = undefined;
      });
    await this.refilling;
  }
}
