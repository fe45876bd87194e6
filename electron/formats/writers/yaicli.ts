import { localTime } from '#shared/base/text';
import type { Chat } from '#shared/chat/schema';
import { nameOf } from './names';
import { messagesOf, textAndImages } from './parts';
import { jsonText, singleFile } from './writer';

/** YAICLI lists a chat by its file's name, which holds the local time of the last save. */
function place(chat: Chat, copy: number): string {
  const time = localTime(chat.updated).slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${time}-title-${nameOf(chat, copy)}.json`;
}

export const yaicli = singleFile(place, (chat, read) =>
  jsonText({
    title: chat.title,
    date: localTime(chat.date),
    history: messagesOf(chat).map((message) => {
      const { role, name, tool_call_id, tool_calls, reasoning } = message;
      const { text, images } = textAndImages(message, read);
      return {
        role,
        content: text,
        name,
        tool_call_id,
        tool_calls: tool_calls?.map((call) => ({ id: call.id, name: call.name, arguments: call.arguments })),
        reasoning,
        images: images.length
          ? images.map(({ data, media_type = 'image/png', is_url = false }) => ({ data, media_type, is_url }))
          : undefined,
      };
    }),
  }),
);
