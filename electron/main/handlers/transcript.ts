import type { Handlers } from '#shared/ipc/call';
import type { transcriptCalls } from '#shared/ipc/transcript';
import { forkTemporary } from '../../chat/fork';
import { fetchImage } from '../../chat/remote-image';
import { systemFetch } from '../providers';
import type { Services } from '../services';

export function transcriptHandlers({ library }: Services): Handlers<typeof transcriptCalls> {
  return {
    async 'chat.fork'({ id, message }) {
      const temporary = library.temporary.chat(id);
      if (temporary) return { chat: await forkTemporary(library.store, temporary, message) };
      return { chat: await library.changing([], library.writer.fork(id, message)) };
    },
    'image.fetch': ({ url }) => fetchImage(url, systemFetch),
  };
}
