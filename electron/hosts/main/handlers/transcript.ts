import type { Handlers } from '#shared/ipc/call';
import type { transcriptCalls } from '#shared/ipc/transcript';
import { forkChat } from '../../../features/chat/fork';
import { fetchImage } from '../../../features/chat/remote-image';
import { systemFetch } from '../services/providers';
import type { Services } from '../services/services';

export function transcriptHandlers({ library }: Services): Handlers<typeof transcriptCalls> {
  return {
    'chat.fork': async ({ id, message }) => ({ chat: await forkChat(library.store, id, message) }),
    'image.fetch': ({ url }) => fetchImage(url, systemFetch),
  };
}
