import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Chat } from '#shared/chat/schema';
import type { LibraryChange } from '#shared/ipc/library';
import type { Home } from '../../system/home';
import { Lock } from '../../system/lock';
import { isSqliteError } from '../../system/sqlite';
import type { ChatIndex } from '../index/chat-index';
import { IndexKeeper } from './index-keeper';
import { flaggingWrites } from './leftovers';
import { assertLibrary, locateLibrary } from './location';
import { followFiles } from './reconcile';

declare const LOCKED: unique symbol;

/** Only `Library.locked` gives one, so whatever asks for it cannot be called without the lock. */
export type Locked = Library & { [LOCKED]: true };

/**
 * Removes what is kept elsewhere about chats that are being erased. It gets them a few at a time, and after
 * a kill it may get them again.
 */
export interface Eraser {
  (library: Locked, erased: Chat[]): void | Promise<void>;
  /** For the files being erased that are not named for a chat, such as those that could not be read. */
  others?(library: Locked, files: OtherFile[]): Promise<void>;
  /** For work that is too slow to do under the lock. It runs once all the chats have been given. */
  afterwards?(library: Library): Promise<void>;
}

export interface OtherFile {
  /** In the library, while it is being erased. */
  path: string;
  /** Where it has been: in the Trash, and before that. */
  places: string[];
}

/** An open library. Each thread and process has its own; the lock keeps them from overwriting each other. */
export class Library {
  /** What this thread changes, and what its watcher notices. */
  readonly feed = new EventEmitter<{ change: [LibraryChange] }>();
  readonly keeper: IndexKeeper;
  /** Use `locked`, unless the library may be missing. */
  readonly lock: Lock;
  private refilling?: Promise<unknown>;

  private constructor(
    readonly home: Home,
    private readonly locate: () => string,
    /** Loaded when they are needed, since any use of the library may find an erasing to finish. */
    readonly erasers: () => Promise<Eraser[]>,
  ) {
    this.keeper = new IndexKeeper(home);
    this.lock = new Lock(join(home.state, 'library.lock'));
  }

  static async open(home: Home, erasers: Library['erasers']): Promise<Library> {
    return new Library(home, await locateLibrary(home), erasers);
  }

  /** Where the library is now. It can be moved at any time except under the lock, so do not keep this. */
  get root(): string {
    return this.locate();
  }

  /** It is replaced if its file is removed or damaged, so do not keep this either. */
  get index(): ChatIndex {
    return this.keeper.current;
  }

  /** Every change to the library's files happens inside this. It is not re-entrant. */
  async locked<Result>(work: (library: Locked) => Result | Promise<Result>): Promise<Result> {
    await this.mendIndex();
    return this.lock.hold(() => {
      assertLibrary(this);
      return flaggingWrites(this, () => work(this as unknown as Locked));
    });
  }

  /** If the index has gone, it is rebuilt first. If it proves damaged, it is rebuilt and `work` runs again. */
  async withIndex<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    await this.mendIndex();
    try {
      return await work();
    } catch (error) {
      if (!isSqliteError(error, 'damaged')) throw error;
      this.keeper.markDamaged();
      await this.mendIndex();
      return work();
    }
  }

  announce(change: LibraryChange): void {
    this.feed.emit('change', change);
  }

  close(): void {
    this.index.close();
    this.keeper.closeVectors();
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
