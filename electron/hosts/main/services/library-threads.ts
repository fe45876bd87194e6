import { once, TimeoutError, throttle, withTimeout } from 'es-toolkit';
import { inTurns } from '#shared/base/async';
import { coded, errorMessage } from '#shared/base/errors';
import type { DocumentKind } from '#shared/ipc/composer';
import type { LibraryChange, LibraryStatus } from '#shared/ipc/library';
import type { ChatStore } from '../../../store/chat-store';
import type { Checkpoints } from '../../../store/replies/checkpoints';
import { Chats } from '../../../store/temporary-chats';
import type { Home } from '../../../system/home';
import type { Thread, ThreadOptions } from '../../../system/thread';
import { thread } from '../../../system/thread';
import type { DocumentReader } from '../../workers/document-worker';
import type { Reader } from '../../workers/reader-worker';
import type { Writer, WriterCallbacks } from '../../workers/writer-worker';
import { afterStart } from '../desktop/after-start';
import { broadcast } from '../desktop/ipc';
import { logFailure } from '../desktop/log';

const RESTART_MS = 1000;
const INDEXING_REFRESH_MS = 500;

const READING_PATIENCE_MS = 60_000;

const inTurn = inTurns();

/** One at a time, each on a thread of its own. */
export function readDocument(home: Home, kind: DocumentKind, bytes: Uint8Array): Promise<string> {
  return inTurn(async () => {
    const reader = thread<DocumentReader>('document', home);
    try {
      return await withTimeout(() => reader.call.text(kind, bytes), READING_PATIENCE_MS);
    } catch (error) {
      throw error instanceof TimeoutError ? coded('documentSlow') : error;
    } finally {
      void reader.stop();
    }
  });
}

const changed = (change: LibraryChange): void => broadcast('library.changed', change);

/** The library as the main thread sees it: two workers, and word to the windows when something changes. */
export class LibraryThreads {
  readonly reader: Reader;
  readonly writer: Writer;
  readonly store: Chats;
  /** Saves a streaming reply, once those that a crash left have been put in their chats. */
  readonly checkpoints: Checkpoints;
  status: LibraryStatus = { indexing: 0 };
  private readonly refreshLists = throttle(
    () => broadcast('library.changed', { type: 'lists' }),
    INDEXING_REFRESH_MS,
  );

  constructor(private readonly home: Home) {
    const callbacks: WriterCallbacks = {
      status: (status) => this.report(status),
      moving: (copied, total) => broadcast('folder.progress', { copied, total }),
    };
    this.reader = this.thread<Reader>('reader', {
      callbacks: { meaningChanged: () => broadcast('meaning.changed', null) },
    }).call;
    const onCrash = (error: Error): void => {
      logFailure('The writer thread crashed', error);
      setTimeout(() => this.follow(), RESTART_MS);
    };
    this.writer = this.thread<Writer>('writer', { callbacks, onCrash }).call;

    // Started now, it is ready when the page asks for its list, and any failure is met again then.
    this.reader.locationOf().catch(() => {});

    // A new reply's checkpoint must not be mistaken for one that a crash left.
    const recovered = once(() => this.writer.recover().catch((error) => logFailure('Recovery', error)));
    void afterStart()
      .then(recovered)
      .then(() => this.writer.tidyAfterMove())
      .catch((error) => logFailure('Tidying after a move', error));
    const { read, request, create, edit, saveAttachment, readAttachment, attachReply } = this.writer;
    const { view, messages } = this.reader;
    const disk: ChatStore = {
      ...{ view, messages, read, request, create, saveAttachment, readAttachment, attachReply },
      edit: (id, edits) => recovered().then(() => edit(id, edits)),
      leaveTrace: async (_chat, work) => work(),
    };
    this.store = new Chats(disk, changed);
    this.checkpoints = {
      write: (reply) => recovered().then(() => this.writer.writeCheckpoint(reply)),
      remove: this.writer.removeCheckpoint,
    };
  }

  /** What it changes in the library is passed on to the windows, the mirror, the cap and sync. */
  thread<Functions extends object>(name: string, options: ThreadOptions = {}): Thread<Functions> {
    return thread(name, this.home, { ...options, callbacks: { ...options.callbacks, changed } });
  }

  follow(): void {
    this.writer.follow().catch((error) => this.report({ problem: errorMessage(error) }));
  }

  private report(change: Partial<LibraryStatus>): void {
    const before = this.status;
    this.status = { ...before, ...change };
    if (before.indexing === this.status.indexing && before.problem === this.status.problem) return;
    broadcast('library.status', this.status);
    if (this.status.indexing > 0) this.refreshLists();
  }
}

/** The picture at `/CHAT/FILE`, an attachment, or at `/CHAT/MESSAGE/N`, one inside the chat file. */
export async function chatImage(
  { store, writer }: LibraryThreads,
  [chat = '', name = '', position]: string[],
): Promise<Uint8Array | undefined> {
  if (position === undefined) return store.readAttachment(chat, name);
  const image = await writer.inlineImage(chat, decodeURIComponent(name), Number(position));
  return image && Buffer.from(image.data, 'base64');
}
