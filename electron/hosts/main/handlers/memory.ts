import { existsSync } from 'node:fs';
import { shell } from 'electron';
import { coded } from '#shared/base/errors';
import type { Handlers } from '#shared/ipc/call';
import type { memoryCalls } from '#shared/ipc/memory';
import { Errands } from '../../../features/chat/errands';
import type { Summarising } from '../../../models/summaries/summarise';
import { broadcast } from '../desktop/ipc';
import type { Services } from '../services/services';

export function memoryHandlers({ library, models, spendLog }: Services): Handlers<typeof memoryCalls> {
  const { reader, writer, store } = library;

  const services = { store, models, spendLog, memory: writer };
  const errands = new Errands('stillReading');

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
    'memory.save': ({ path, base, text }) => writer.saveNote(path, base, text),
    async 'memory.reveal'({ path }) {
      const file = await reader.locationOf(path);
      if (!existsSync(file)) throw coded('noteHasNoFile');
      shell.showItemInFolder(file);
    },
    'memory.setPrivate': ({ project, isPrivate }) => writer.setProjectPrivate(project, isPrivate),
    'memory.events': ({ limit }) => writer.latestEvents(limit),
    'memory.preview': (promotion) => writer.previewPromotion(promotion),
    'memory.promote': ({ promotion, version }) => writer.applyPromotion(promotion, version),
    'memory.whyNoWriting': ({ chat }) => writer.whyNoWritingIn(chat),
    'memory.isLogged': (entry) => writer.isLogged(entry),
    'memory.undo': (entry) => writer.removeLogEntry(entry),
    'memory.inbox': () => writer.memoryInbox(),
    'memory.settle': (settling) => writer.settleEntry(settling),
    'memory.unsettle': ({ added, ...item }) => writer.unsettleEntry(item, added),
    'memory.note': (job) =>
      errand(job.chat, async (control) => {
        const { noteWhatMatters } = await import('../../../features/memory/note-chat');
        const messages = await writer.messagesToRead(job.chat, 'focus');
        return (await noteWhatMatters(services, { ...job, ...control, messages })).length;
      }),
    'memory.summarise': (job) =>
      errand(job.chat, async (control) => {
        const { saveSummary } = await import('../../../features/memory/summary-record');
        const messages = await writer.messagesToRead(job.chat, 'whole');
        return saveSummary(services, { ...job, ...control, messages }, () => writer.headOf(job.chat));
      }),
    'memory.cancel': ({ chat }) => errands.stop(chat),
  };
}
