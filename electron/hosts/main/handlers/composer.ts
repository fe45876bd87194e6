import { errorMessage } from '#shared/base/errors';
import type { Handlers } from '#shared/ipc/call';
import type { composerCalls } from '#shared/ipc/composer';
import { historyPath, sizeFromEnvironment } from '../../../features/prompts/history';
import { broadcast } from '../desktop/ipc';
import { readDocument } from '../services/library-threads';
import type { Services } from '../services/services';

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
    'draft.erased': ({ ids }) => library.reader.erasedAmong(ids),
    'prompts.list': () => writer.listPrompts(),
    'prompts.record': ({ text, chat }) => store.leaveTrace(chat ?? '', () => writer.recordPrompt(text, chat)),
    'prompts.about': () => ({ path: historyPath(home), size: sizeFromEnvironment() }),
    'prompts.past': ({ query }) => library.reader.pastPrompts(query),
    'savedPrompts.list': () => writer.listSavedPrompts(),
    'savedPrompts.change': (change) => writer.changeSavedPrompt(change),
    'document.text': ({ kind, bytes }) => readDocument(home, kind, bytes),
    'temporary.save': ({ id }) => store.save(id),
  };
}
