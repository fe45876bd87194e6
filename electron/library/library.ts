import { join } from 'node:path';
import { ChatIndex } from '../search/chat-index';
import type { Home } from '../system/home';
import { assertLibrary, locateLibrary } from './location';
import { Lock } from './lock';

/** An open library. Each thread and process has its own; the lock keeps them from overwriting each other. */
export class Library {
  readonly index: ChatIndex;
  /** Use `locked`, unless the library may be missing. */
  readonly lock: Lock;

  private constructor(
    readonly home: Home,
    private readonly locate: () => string,
  ) {
    this.index = new ChatIndex(join(home.cache, 'index.sqlite'));
    this.lock = new Lock(join(home.state, 'library.lock'));
  }

  static async open(home: Home): Promise<Library> {
    return new Library(home, await locateLibrary(home));
  }

  /** Where the library is now. It can be moved at any time except under the lock, so do not keep this. */
  get root(): string {
    return this.locate();
  }

  /** Every change to the library or the index happens inside this. It is not re-entrant. */
  locked<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.lock.hold(() => {
      assertLibrary(this.root);
      return work();
    });
  }

  close(): void {
    this.index.close();
    this.lock.close();
  }
}
