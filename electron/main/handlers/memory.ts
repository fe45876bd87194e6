import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shell } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { memoryCalls } from '#shared/ipc/memory';
import type { Summarising } from '../../chat/compaction/summarise';
import { Errands } from '../errands';
import { broadcast } from '../ipc';
import type { Services } from '../services';

export function memoryHandlers({ library, models, ledger }: Services): Handlers<typeof memoryCalls> {
  const { reader, writer, store } = library;
  const changing = <Result>(work: Promise<Result>): Promise<Result> => library.changing([], work);
  const services = { store, models, ledger, memory: writer };
  const errands = new Errands('The model is still reading this chat.');

  /** Undefined if it is cancelled. */
  function errand<Result>(
    chat: string,
    work: (control: Pick<Summarising, 'signal' | 'onProgress'>) => Promise<Result>,
  ): Promise<Result | undefined> {
    return errands.run(chat, (signal) =>
      work({ signal, onProgress: (done) => broadcast('memory.progress', { chat, done }) }).catch((error) => {
        if (signal.aborted) return undefined;
        throw error;
      }),
    );
  }

  return {
    'memory.contents': () => writer.memoryContents(),
    'memory.read': ({ path }) => writer.readNote(path),
    'memory.save': ({ path, base, text }) => changing(writer.saveNote(path, base, text)),
    async 'memory.reveal'({ path }) {
      const file = join(await reader.root(), path);
      if (!existsSync(file)) throw new Error('This note has no file until you write something in it.');
      shell.showItemInFolder(file);
    },
    'memory.setPrivate': ({ project, isPrivate }) => changing(writer.setProjectPrivate(project, isPrivate)),
    'memory.events': ({ limit }) => writer.latestEvents(limit),
    'memory.preview': (promotion) => writer.previewPromotion(promotion),
    'memory.promote': ({ promotion, version }) => changing(writer.applyPromotion(promotion, version)),
    'memory.whyNoWriting': ({ chat }) => writer.whyNoWritingIn(chat),
    'memory.isLogged': (entry) => writer.isLogged(entry),
    'memory.undo': (entry) => changing(writer.removeLogEntry(entry)),
    'memory.note': (job) =>
      errand(job.chat, async (control) => {
        const { noteWhatMatters } = await import('../../memory/note-chat');
        const messages = await writer.messagesToRead(job.chat, 'focus');
        return (await noteWhatMatters(services, { ...job, ...control, messages })).length;
      }),
    'memory.summarise': (job) =>
      errand(job.chat, async (control) => {
        const { saveSummary } = await import('../../memory/summary-record');
        const messages = await writer.messagesToRead(job.chat, 'whole');
        return saveSummary(services, { ...job, ...control, messages }, () => writer.headOf(job.chat));
      }),
    'memory.cancel': ({ chat }) => errands.stop(chat),
  };
}
