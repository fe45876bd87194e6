import { excerptsText } from '../chat/excerpts';
import type { Attachment, Message } from '../chat/schema';

const PER_MESSAGE = 4;
const PER_IMAGE = 1100;

/**
 * An estimate, for no tokenizer fits every model: about four ASCII characters make a token,
 * two of most alphabets, and one of Chinese, Japanese or Korean.
 */
export function estimateTokens(text: string): number {
  if (!/[^\0-\x7f]/.test(text)) return Math.ceil(text.length / 4);
  let quarters = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    quarters += code < 0x80 ? 1 : code < 0x900 ? 2 : 4;
  }
  return Math.ceil(quarters / 4);
}

/** What a message adds to a request; 0 for one with nothing to send, such as a reply that failed at once. */
export function messageTokens(message: Message): number {
  let tokens = message.content.trim() ? estimateTokens(message.content) : 0;
  for (const call of message.tool_calls ?? []) tokens += estimateTokens(call.name + call.arguments) + 1;
  if (message.attachments) tokens += estimateTokens(excerptsText(message));
  for (const { name, text, file, media_type, excerpt } of message.attachments ?? []) {
    if (excerpt) continue;
    tokens += file && media_type.startsWith('image/') ? PER_IMAGE : estimateTokens(name + (text ?? '')) + 1;
  }
  tokens += PER_IMAGE * (message.images?.length ?? 0);
  return tokens > 0 || message.role === 'tool' ? tokens + PER_MESSAGE : 0;
}

/** What a prompt that is not saved yet will add to the request. */
export function draftTokens(text: string, files: (Attachment & { bytes?: unknown })[] = []): number {
  // An image is counted as one only once it has a file.
  const attachments = files.map(({ bytes, ...file }) => (bytes ? { ...file, file: 'unsaved' } : file));
  return messageTokens({ id: '', parent: null, role: 'user', content: text, attachments });
}
