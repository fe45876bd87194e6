import type { EventEmitter } from 'node:events';
import type { WebContents } from 'electron';
import { versionsAfter } from '#shared/chat-versions';
import type { Handlers } from '#shared/ipc/call';
import type { replyCalls, TurnAnswer } from '#shared/ipc/replies';
import type { Caller } from '../../../features/chat/checks';
import { randomId } from '../../../system/hash';
import { sendTo } from '../desktop/ipc';
import type { Services } from '../services/services';

/** How to answer each question that a page has been asked. */
const questions = new Map<string, (answer: TurnAnswer) => void>();

const LEAVING = ['destroyed', 'did-navigate', 'render-process-gone'];

/** Does work for a page, which may be asked questions until it has gone or has loaded anew. */
export async function forPage<Result>(
  sender: unknown,
  draft: string,
  work: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  const page = sender as WebContents & EventEmitter;
  const gone = Promise.withResolvers<TurnAnswer>();
  let isGone = false;
  function leave(): void {
    isGone = true;
    gone.resolve('cancel');
  }
  for (const event of LEAVING) page.once(event, leave);
  return work({
    isGone: () => isGone,
    tell: (name, payload) => sendTo(page, name, payload as never),
    ask(question) {
      const id = randomId();
      const answer = new Promise<TurnAnswer>((resolve) => questions.set(id, resolve));
      if (!isGone) sendTo(page, 'reply.question', { id, draft, question });
      return Promise.race([gone.promise, answer]).finally(() => questions.delete(id));
    },
  }).finally(() => {
    for (const event of LEAVING) page.off(event, leave);
  });
}

export function replyHandlers({ turns, library }: Services): Handlers<typeof replyCalls> {
  return {
    'reply.send': (prompt, page) =>
      forPage(page, prompt.chat ?? prompt.draft ?? '', (caller) => turns.send(prompt, caller)),
    'reply.retry': ({ chat, prompt, settings }, page) =>
      forPage(page, chat, (caller) => turns.retry(chat, prompt, settings, caller)),
    'reply.try': ({ chat, prompt, models }) => turns.tryOn(chat, prompt, models),
    'reply.choose': ({ chat, message, model }) => turns.choose(chat, message, model),
    'chat.versions': async ({ chat, parent }) => versionsAfter(await library.store.read(chat), parent),
    'reply.answer': ({ id, answer }) => questions.get(id)?.(answer),
    'reply.stop': ({ chat }) => turns.stop(chat),
    'reply.approve': ({ chat, call, approval }) => turns.approve(chat, call, approval),
    'reply.live': () => turns.live(),
  };
}
