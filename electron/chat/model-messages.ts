import type { ModelMessage } from 'ai';
import type { Message } from '#shared/chat/schema';

/** Stored messages as a model takes them. Tool traffic from other programs goes as text, which any model accepts. */
export function toModelMessages(messages: Message[]): ModelMessage[] {
  return messages.map((message): ModelMessage => {
    const text = [
      message.role === 'tool'
        ? `[Result of the tool ${message.name ?? ''}]\n${message.content}`
        : message.content,
      ...(message.tool_calls ?? []).map((call) => `[Called the tool ${call.name} with ${call.arguments}]`),
      ...(message.attachments ?? []).map(
        (file) => `[Attached: ${file.name}]${file.text ? `\n${file.text}` : ''}`,
      ),
    ]
      .filter(Boolean)
      .join('\n\n');
    if (message.role === 'assistant') return { role: 'assistant', content: text };
    if (!message.images?.length) return { role: 'user', content: text };
    const images = message.images.map(({ data, media_type = 'image/png', is_url }) =>
      // A link stays text: the SDK would otherwise download it from here.
      is_url
        ? { type: 'text' as const, text: `[Image: ${data}]` }
        : { type: 'file' as const, data, mediaType: media_type },
    );
    return { role: 'user', content: [...(text ? [{ type: 'text' as const, text }] : []), ...images] };
  });
}
