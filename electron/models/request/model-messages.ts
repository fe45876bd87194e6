import type { FilePart, ModelMessage } from 'ai';
import { takeWhile } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { excerptsText } from '#shared/chat/excerpts';
import type { Message } from '#shared/chat/schema';
import type { ChatRequest } from '#shared/context/request';
import { type ImageAccess, imagesOf, isStoredImage } from './images';
import { splitThinking } from './inline-thinking';
import { type Recipient, replayed } from './step-parts';

export interface ModelPrompt {
  instructions?: string;
  messages: ModelMessage[];
}

interface Turn {
  role: 'user' | 'assistant';
  texts: string[];
  files: FilePart[];
  /** A step in the provider's own form, to which nothing can be joined. */
  step?: ModelMessage[];
}

/**
 * Any stored history in the form that the strictest model accepts: turns that alternate, begin and end with the
 * user or a tool, and are never blank. A step goes back to its own provider as it came; for any other, tool
 * traffic goes as text and reasoning stays behind.
 */
export async function toModelPrompt(
  { settings, messages }: ChatRequest,
  access: ImageAccess,
  recipient?: Recipient,
): Promise<ModelPrompt> {
  const opening = takeWhile(messages, ({ role }) => role === 'system');
  const lastPrompt = messages.findLastIndex(({ role }) => role === 'user');
  const callIds = new Set<string>();
  const turns: Turn[] = [];
  const standIn = (role: Turn['role'], text: string): number =>
    turns.push({ role, texts: [text], files: [] });

  for (let position = opening.length; position < messages.length; position++) {
    const message = withoutThinking(messages[position] as Message);
    const results = messages.slice(position + 1, position + 1 + (message.tool_calls?.length ?? 0));
    const step = recipient && replayed(message, results, recipient, callIds, position > lastPrompt);
    const turn: Turn = step
      ? { role: 'assistant', texts: [], files: [], step }
      : await turnOf(message, access, position === messages.length - 1, position < lastPrompt);
    if (step) position += results.length;
    else if (turn.texts.length + turn.files.length === 0) continue;

    const last = turns.at(-1);
    if (!last) {
      if (turn.role === 'assistant') standIn('user', '[The conversation begins.]');
    } else if (awaitsReply(last) === (turn.role === 'user')) {
      // Joined to one that went unanswered, a prompt would be read as part of it.
      if (!step && !last.step && message.role !== 'user') {
        last.texts.push(...turn.texts);
        last.files.push(...turn.files);
        continue;
      }
      if (turn.role === 'user') standIn('assistant', '[No reply was given.]');
      else standIn('user', '[Continue.]');
    }
    turns.push(turn);
  }
  if (!awaitsReply(turns.at(-1))) standIn('user', '[Continue.]');

  const instructions = [settings.system ?? '', ...opening.map(({ content }) => content)].filter(hasText);
  return {
    instructions: joined(instructions) || undefined,
    messages: turns.flatMap((turn) => turn.step ?? messageOf(turn)),
  };
}

/** An imported reply, or an old one, may have its reasoning in its text. */
function withoutThinking(message: Message): Message {
  return message.role === 'assistant'
    ? { ...message, content: splitThinking(message.content).content }
    : message;
}

const awaitsReply = (turn?: Turn): boolean => turn?.role === 'user' || turn?.step?.at(-1)?.role === 'tool';
const hasText = (text: string): boolean => /\S/.test(text);
/** Half of a surrogate pair, as left by a cut, makes providers refuse the whole request. */
const joined = (texts: string[]): string => texts.join('\n\n').toWellFormed();

async function turnOf(
  message: Message,
  access: ImageAccess,
  isPrompt: boolean,
  isEarlier: boolean,
): Promise<Turn> {
  const { role, content } = message;
  const texts = [
    excerptsText(message),
    role === 'tool' ? `[Result of the tool ${message.name ?? ''}]\n${content}` : content,
    ...(message.tool_calls ?? []).map((call) => `[Called the tool ${call.name} with ${call.arguments}]`),
    ...(message.attachments ?? [])
      .filter((file) => !isStoredImage(file) && !file.excerpt)
      .map((file) => `[Attached: ${file.name}]${file.text ? `\n${file.text}` : ''}`),
  ].filter(hasText);
  if (role === 'system' && texts.length > 0) texts.unshift('[System message]');

  const files: FilePart[] = [];
  for (const image of await imagesOf(message, access, isEarlier)) {
    if (image.type === 'file') files.push(image);
    else if (image.type === 'text') texts.push(image.text);
    else if (isPrompt) throw coded('imageUnsendable', { name: image.name, reason: image.reason });
    else texts.push(`[${image.name} is not shown: ${image.reason}]`);
  }
  return { role: role === 'assistant' ? role : 'user', texts, files };
}

function messageOf({ role, texts, files }: Turn): ModelMessage {
  const text = joined(texts);
  if (role === 'assistant' || files.length === 0) return { role, content: text };
  return { role, content: [...(text ? [{ type: 'text' as const, text }] : []), ...files] };
}
