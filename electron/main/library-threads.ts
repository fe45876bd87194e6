import { once, throttle } from 'es-toolkit';
import type { ChatEdit } from '#shared/chat/edit';
import type { Chat } from '#shared/chat/schema';
import type { LibraryStatus } from '#shared/ipc/library';
import { errorMessage } from '#shared/text';
import type { ChatStore, DiskStore } from '../chat/store';
import { TemporaryChats } from '../chat/temporary-chats';
import type { Home } from '../system/home';
import type { Reader } from '../workers/reader-worker';
import { thread } from '../workers/thread';
import type { Writer, WriterCallbacks } from '../workers/writer-worker';
import { afterStart } from './after-start';
import { broadcast } from './ipc';
import { logFailure } from './log';

const RESTART_MS = 1000;
const INDEXING_REFRESH_MS = 500;

/** The library as the main thread sees it: two workers, and word to the windows when something changes. */
export class LibraryThreads {
  readonly reader: Reader;
  readonly writer: Writer;
  readonly store: ChatStore;
  readonly temporary: TemporaryChats;
  status: LibraryStatus = { indexing: 0 };
  private readonly refreshLists = throttle(
    () => broadcast('library.changed', { ids: [] }),
    INDEXING_REFRESH_MS,
  );

  constructor(home: Home) {
    const callbacks: WriterCallbacks = {
      changed: (ids) => broadcast('library.changed', { ids }),
      status: (status) => this.report(status),
      moving: (copied, total) => broadcast('folder.progress', { copied, total }),
    };
    this.reader = thread<Reader>('reader-worker', home).call;
    this.writer = thread<Writer>('writer-worker', home, callbacks, (error) => {
      logFailure('The writer thread crashed', error);
      setTimeout(() => this.follow(), RESTART_MS);
    }).call;

    // Started now, it is ready when the page asks for its list, and any failure is met again then.
    this.reader.root().catch(() => {});

    // A new reply's checkpoint must not be mistaken for one that a crash left.
    const recovered = once(() => this.writer.recover().catch((error) => logFailure('Recovery', error)));
    void afterStart()
      .then(recovered)
      .then(() => this.writer.tidyAfterMove())
      .catch((error) => logFailure('Tidying after a move', error));
    const disk: DiskStore = {
      saveAttachment: this.writer.saveAttachment,
      readAttachment: this.writer.readAttachment,
      create: (chat) => this.changing([chat.id], this.writer.create(chat)),
      edit: async (id: string, edits: ChatEdit[]) =>
        recovered().then(() => this.changing([id], this.writer.edit(id, edits))),
      attachReply: (reply) => this.changing([reply.chat], this.writer.attachReply(reply)),
      request: this.writer.request,
      writeCheckpoint: (reply) => recovered().then(() => this.writer.writeCheckpoint(reply)),
      removeCheckpoint: this.writer.removeCheckpoint,
    };
    this.temporary = new TemporaryChats(disk, (id) => callbacks.changed([id]));
    this.store = this.temporary.store;
  }

  /** A whole chat, temporary or saved. */
  async read(id: string): Promise<Chat> {
    return this.temporary.chat(id) ?? this.writer.read(id);
  }

  follow(): void {
    this.writer.follow().catch((error) => this.report({ problem: errorMessage(error) }));
  }

  /** Tells the windows as soon as the work is done, without waiting for the watcher to notice. */
  changing<Result>(ids: string[] | undefined, work: Promise<Result>): Promise<Result> {
    return work.finally(() => broadcast('library.changed', { ids }));
  }

  private report(change: Partial<LibraryStatus>): void {
    const before = this.status;
    this.status = { ...before, ...change };
    if (before.indexing === this.status.indexing && before.problem === this.status.problem) return;
    broadcast('library.status', this.status);
    if (this.status.indexing > 0) this.refreshLists();
  }
}
