import { TimeoutError, withTimeout } from 'es-toolkit';
import type { Handlers } from '#shared/ipc/call';
import type { composerCalls } from '#shared/ipc/composer';
import { errorMessage } from '#shared/text';
import { historyPath } from '../../prompts/history';
import { sizeFromEnvironment } from '../../prompts/history-size';
import type { DocumentReader } from '../../workers/document-worker';
import { thread } from '../../workers/thread';
import { broadcast } from '../ipc';
import type { Services } from '../services';

const READING_PATIENCE_MS = 60_000;

export function composerHandlers({
  home,
  settings,
  library,
  drafts,
}: Services): Handlers<typeof composerCalls> {
  const { writer, store } = library;
  const isTemporary = (chat?: string): boolean => chat !== undefined && store.isTemporary(chat);

  let trimmedTo = settings.current.promptHistorySize;
  settings.follow(({ promptHistorySize }) => {
    if (promptHistorySize === trimmedTo) return;
    trimmedTo = promptHistorySize;
    writer.trimPrompts().catch((error) => broadcast('notice', errorMessage(error)));
  });

  return {
    'draft.get': ({ key }) => drafts.get(key),
    'draft.set': ({ key, change }) => (isTemporary(key) ? undefined : drafts.set(key, change)),
    'prompts.list': () => writer.listPrompts(),
    'prompts.record': ({ text, chat }) => (isTemporary(chat) ? undefined : writer.recordPrompt(text, chat)),
    'prompts.about': () => ({ path: historyPath(home), size: sizeFromEnvironment() }),
    async 'document.text'({ kind, bytes }) {
      const reader = thread<DocumentReader>('document-worker', home);
      try {
        return await withTimeout(() => reader.call.text(kind, bytes), READING_PATIENCE_MS);
      } catch (error) {
        throw error instanceof TimeoutError ? new Error('Reading it took more than a minute.') : error;
      } finally {
        void reader.stop();
      }
    },
    'temporary.save': ({ id }) => library.changing([id], library.temporary.save(id)),
  };
}
