import type { Handlers } from '#shared/ipc/call';
import type { replyCalls } from '#shared/ipc/replies';
import type { Services } from '../services';

export function replyHandlers({ turns }: Services): Handlers<typeof replyCalls> {
  return {
    'reply.send': (prompt) => turns.send(prompt),
    'reply.retry': ({ chat, prompt, settings }) => turns.retry(chat, prompt, settings),
    'reply.stop': ({ chat }) => turns.stop(chat),
    'reply.approve': ({ chat, call, approval }) => turns.approve(chat, call, approval),
    'reply.live': () => turns.live(),
  };
}
