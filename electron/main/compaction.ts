import type { Compacting } from '../chat/compaction/compact';
import type { Ledger } from '../chat/ledger';
import type { Models } from '../chat/models';
import type { MakeRoom } from '../chat/turn';
import { Errands } from './errands';
import { broadcast } from './ipc';
import type { LibraryThreads } from './library-threads';

type Compactor = typeof import('../chat/compaction/compact');

export interface Compaction {
  /** When the user asks, or a prompt does. */
  run(
    chat: string,
    job: Omit<Compacting, 'note' | 'onProgress' | 'signal'>,
  ): ReturnType<Compactor['compact']>;
  stop(chat: string): void;
  /** Between the rounds of a reply. */
  makeRoom: MakeRoom;
}

/** Summarises chats, each once at a time, and tells the windows how far it is. */
export function createCompaction(library: LibraryThreads, models: Models, ledger: Ledger): Compaction {
  const calling = { store: library.store, models, ledger, memory: library.writer };
  const errands = new Errands('This chat is being summarised already.');
  const load = (): Promise<Compactor> => import('../chat/compaction/compact');
  const stepsFor = (chat: string): Pick<Compacting, 'note' | 'onProgress'> => ({
    note: async (noting) =>
      library.store.isTemporary(chat) ||
      (await import('../memory/note-chat')).noteWhatMatters(calling, noting),
    onProgress: (done) => broadcast('context.compacting', { chat, done }),
  });
  return {
    run: (chat, job) =>
      errands.run(chat, async (signal) =>
        (await load()).compact(calling, await library.read(chat), { ...job, signal, ...stepsFor(chat) }),
      ),
    stop: (chat) => errands.stop(chat),
    makeRoom: (chat, job) =>
      errands.run(chat, async () =>
        (await load()).compactIfDue(calling, await library.read(chat), { ...job, ...stepsFor(chat) }),
      ),
  };
}
