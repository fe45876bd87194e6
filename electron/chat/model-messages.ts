import type { FilePart, ModelMessage } from 'ai';
import { takeWhile } from 'es-toolkit';
import type { Message } from '#shared/chat/schema';
import { type ImageAccess, imagesOf, isStoredImage } from './images';
import type { ChatRequest } from './request';

export interface ModelPrompt {
  instructions?: string;
  messages: ModelMessage[];
}

interface Turn {
  role: 'user' | 'assistant';
  texts: string[];
  files: FilePart[];
}

/**
 * Any stored history in the form that the strictest model accepts: turns that alternate, begin and end with the
 * user, and are never blank. Tool traffic goes as text, and earlier reasoning stays behind.
 */
export async function toModelPrompt(
  { settings, messages }: ChatRequest,
  access: ImageAccess,
): Promise<ModelPrompt> {
  const opening = takeWhile(messages, ({ role }) => role === 'system');
  const turns: Turn[] = [];
  const standIn = (role: Turn['role'], text: string): number =>
    turns.push({ role, texts: [text], files: [] });

  for (const message of messages.slice(opening.length)) {
    const turn = await turnOf(message, access, message === messages.at(-1));
    if (turn.texts.length + turn.files.length === 0) continue;
    if (turns.length === 0 && turn.role === 'assistant') standIn('user', '[The conversation begins.]');
    // Joined to one that went unanswered, a prompt would be read as part of it.
    if (message.role === 'user' && turns.at(-1)?.role === 'user')
      standIn('assistant', '[No reply was given.]');
    const last = turns.at(-1);
    if (last?.role === turn.role) {
      last.texts.push(...turn.texts);
      last.files.push(...turn.files);
    } else turns.push(turn);
  }
  if (turns.at(-1)?.role !== 'user') standIn('user', '[Continue.]');

  const instructions = [settings.system ?? '', ...opening.map(({ content }) => content)].filter(hasText);
  return { instructions: joined(instructions) || undefined, messages: turns.map(messageOf) };
}

const hasText = (text: string): boolean => /\S/.test(text);
/** Half of a surrogate pair, as left by a cut, makes providers refuse the whole request. */
const joined = (texts: string[]): string => texts.join('\n\n').toWellFormed();

async function turnOf(message: Message, access: ImageAccess, isPrompt: boolean): Promise<Turn> {
  const { role, content } = message;
  const texts = [
    role === 'tool' ? `[Result of the tool ${message.name ?? ''}]\n${content}` : content,
    ...(message.tool_calls ?? []).map((call) => `[Called the tool ${call.name} with ${call.arguments}]`),
    ...(message.attachments ?? [])
      .filter((file) => !isStoredImage(file))
      .map((file) => `[Attached: ${file.name}]${file.text ? `\n${file.text}` : ''}`),
  ].filter(hasText);
  if (role === 'system' && texts.length > 0) texts.unshift('[System message]');

  const files: FilePart[] = [];
  for (const image of await imagesOf(message, access)) {
    if (image.type === 'file') files.push(image);
    else if (image.type === 'text') texts.push(image.text);
    else if (isPrompt)
      throw new Error(
        `${image.name} cannot be sent: ${image.reason}. Edit the prompt, or choose another model.`,
      );
    else texts.push(`[${image.name} is not shown: ${image.reason}]`);
  }
  return { role: role === 'assistant' ? role : 'user', texts, files };
}

function messageOf({ role, texts, files }: Turn): ModelMessage {
  const text = joined(texts);
  if (role === 'assistant' || files.length === 0) return { role, content: text };
  return { role, content: [...(text ? [{ type: 'text' as const, text }] : []), ...files] };
}
