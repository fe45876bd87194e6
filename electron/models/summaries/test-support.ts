import { tokensIn } from '#shared/context/sections';
import { compact, compactIfDue } from '../../features/chat/compact';
import { chatting } from '../../features/chat/test-support';
import { createChat } from '../../store/library/save';
import { chatFrom, historyOf } from '../../store/test-support';

/** A stored chat of the given texts, the real turn loop, and a way to compact it. */
export async function compacting(texts, options) {
  const steps = { note: async () => {}, onProgress() {} };
  const makeRoom = async (id, job) => compactIfDue(setUp, await read(id), { ...job, ...steps }, true);
  const setUp = await chatting({ ...options, makeRoom });
  const { library, read, requests } = setUp;
  const model = { provider: 'p', model: options.model };
  const stored = chatFrom({ history: historyOf(...texts) });
  await createChat(library, stored);
  const run = async (more = {}) =>
    compact(setUp, await read(stored.id), {
      model,
      fixed: tokensIn(await requests.sections({ settings: { model } })),
      signal: new AbortController().signal,
      ...steps,
      ...more,
    });
  return { ...setUp, chat: stored.id, ids: stored.messages.map(({ id }) => id), compact: run };
}
