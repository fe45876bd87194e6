import type { Chat, Message } from '#shared/chat/schema';
import { messagesOf, textAndImages } from './parts';
import { jsonLinesText, type ReadAttachment, singleFile } from './writer';

/** LocalGPT takes the first system message for its system prompt, so there must always be one. */
const DEFAULT_SYSTEM_PROMPT = 'You are a helpful assistant.';

const sessionId = ({ id }: Chat, copy: number): string => (copy > 1 ? `${id}-${copy}` : id);

export const localgpt = singleFile(
  (chat, copy) => `${sessionId(chat, copy)}.jsonl`,
  (chat, read, copy) => {
    const system: Message = {
      id: '',
      parent: null,
      role: 'system',
      content: chat.settings?.system || DEFAULT_SYSTEM_PROMPT,
    };
    const header = {
      type: 'session',
      version: 1,
      id: sessionId(chat, copy),
      timestamp: new Date(chat.date).toISOString(),
      cwd: chat.cwd ?? '.',
      compactionCount: 0,
      memoryFlushCompactionCount: 0,
    };
    return jsonLinesText([header, ...[system, ...messagesOf(chat)].map((each) => line(each, chat, read))]);
  },
);

function line(message: Message, chat: Chat, read: ReadAttachment): object {
  const { role, time = chat.date, tool_calls, tool_call_id, provider, model, usage } = message;
  const { text, images } = textAndImages(message, read);
  const { input = 0, output = 0 } = usage ?? {};
  return {
    type: 'message',
    message: {
      role: role === 'tool' ? 'toolResult' : role,
      content: [
        ...(text ? [{ type: 'text', text }] : []),
        ...images.map(({ data, media_type = 'image/png', is_url }) => ({
          type: 'image_url',
          image_url: { url: is_url ? data : `data:${media_type};base64,${data}` },
        })),
      ],
      timestamp: Date.parse(time),
      toolCalls: tool_calls,
      toolCallId: tool_call_id,
      provider,
      model,
      usage: usage && { input, output, totalTokens: input + output },
    },
  };
}
