import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shell } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { memoryCalls } from '#shared/ipc/memory';
import type { Services } from '../services';

const ERRAND_MS = 600_000;

export function memoryHandlers({ library, models, ledger }: Services): Handlers<typeof memoryCalls> {
  const { reader, writer, store } = library;
  const changing = <Result>(work: Promise<Result>): Promise<Result> => library.changing([], work);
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
    'memory.load': (query) => writer.memoryFor(query),
    'memory.preview': (promotion) => writer.previewPromotion(promotion),
    'memory.promote': ({ promotion, version }) => changing(writer.applyPromotion(promotion, version)),
    'memory.isLogged': (entry) => writer.isLogged(entry),
    'memory.undo': (entry) => changing(writer.removeLogEntry(entry)),
    async 'memory.note'({ chat, model }) {
      const refusal = await writer.whyNoWritingIn(chat);
      if (refusal) throw new Error(refusal);
      const { noteWhatMatters } = await import('../../memory/note-chat');
      const messages = await writer.messagesInFocus(chat);
      const signal = AbortSignal.timeout(ERRAND_MS);
      return (
        await noteWhatMatters({ store, models, ledger, memory: writer }, { chat, model, messages, signal })
      ).length;
    },
  };
}
