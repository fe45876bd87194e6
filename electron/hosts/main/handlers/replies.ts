import type { WebContents } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { replyCalls, TurnAnswer } from '#shared/ipc/replies';
import type { Caller } from '../../../features/chat/checks';
import { randomId } from '../../../system/hash';
import { sendTo } from '../desktop/ipc';
import type { Services } from '../services/services';

/** How to answer each question that a page has been asked. */
const questions = new Map<string, (answer: TurnAnswer) => void>();

/** A page that is gone, or has loaded anew, can no longer answer. */
export function callerAt(sender: unknown, draft: string): Caller {
  const page = sender as WebContents;
  return {
    tell: (name, payload) => sendTo(page, name, payload as never),
    ask(question) {
      const id = randomId();
      const { promise, resolve } = Promise.withResolvers<TurnAnswer>();
      const cancel = (): void => resolve('cancel');
      questions.set(id, resolve);
      page.once('destroyed', cancel).once('did-navigate', cancel);
      sendTo(page, 'reply.question', { id, draft, question });
      return promise.finally(() => {
        questions.delete(id);
        page.off('destroyed', cancel).off('did-navigate', cancel);
      });
    },
  };
}

export function replyHandlers({ turns }: Services): Handlers<typeof replyCalls> {
  return {
    'reply.send': (prompt, page) => turns.send(prompt, callerAt(page, prompt.chat ?? prompt.draft ?? '')),
    'reply.retry': ({ chat, prompt, settings }, page) =>
      turns.retry(chat, prompt, settings, callerAt(page, chat)),
    'reply.answer': ({ id, answer }) => questions.get(id)?.(answer),
    'reply.stop': ({ chat }) => turns.stop(chat),
    'reply.approve': ({ chat, call, approval }) => turns.approve(chat, call, approval),
    'reply.live': () => turns.live(),
  };
}
