import { TimeoutError, withTimeout } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import type { Handlers } from '#shared/ipc/call';
import type { composerCalls } from '#shared/ipc/composer';
import { historyPath, sizeFromEnvironment } from '../../../features/prompts/history';
import { thread } from '../../../system/thread';
import type { DocumentReader } from '../../workers/document-worker';
import { broadcast } from '../desktop/ipc';
import type { Services } from '../services/services';

const READING_PATIENCE_MS = 60_000;

export function composerHandlers({
  home,
  settings,
  library,
  drafts,
}: Services): Handlers<typeof composerCalls> {
  const { writer, store } = library;

  let trimmedTo = settings.current.promptHistorySize;
  settings.follow(({ promptHistorySize }) => {
    if (promptHistorySize === trimmedTo) return;
    trimmedTo = promptHistorySize;
    writer.trimPrompts().catch((error) => broadcast('notice', errorMessage(error)));
  });

  return {
    'draft.get': ({ key }) => drafts.get(key),
    'draft.set': ({ key, change }) => store.leaveTrace(key, () => drafts.set(key, change)),
    'prompts.list': () => writer.listPrompts(),
    'prompts.record': ({ text, chat }) => store.leaveTrace(chat ?? '', () => writer.recordPrompt(text, chat)),
    'prompts.about': () => ({ path: historyPath(home), size: sizeFromEnvironment() }),
    'prompts.past': ({ query }) => library.reader.pastPrompts(query),
    'savedPrompts.list': () => writer.listSavedPrompts(),
    'savedPrompts.change': (change) => writer.changeSavedPrompt(change),
    async 'document.text'({ kind, bytes }) {
      const reader = thread<DocumentReader>('document', home);
      try {
        return await withTimeout(() => reader.call.text(kind, bytes), READING_PATIENCE_MS);
      } catch (error) {
        throw error instanceof TimeoutError ? coded('documentSlow') : error;
      } finally {
        void reader.stop();
      }
    },
    'temporary.save': ({ id }) => store.save(id),
  };
}
