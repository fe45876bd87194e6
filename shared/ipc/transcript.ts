import { z } from 'zod';
import { chatId } from '../chat/schema';
import { takes } from './call';

export const transcriptCalls = {
  /** Starts a chat with everything up to and including a message. */
  'chat.fork': takes(z.object({ id: chatId, message: z.string() })).returns<{ chat: string }>(),
  /** A picture on the web that the user asked to see, as a `data:` address. */
  'image.fetch': takes(
    z.object({ url: z.url({ protocol: /^https?$/, error: 'That is not a web address.' }) }),
  ).returns<string>(),
};
