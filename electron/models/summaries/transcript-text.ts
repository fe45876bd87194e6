import { capitalize } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { Chat, Message } from '#shared/chat/schema';
import { branchThrough } from '#shared/chat/tree';
import { isQuotation, LEFT_OUT } from '#shared/chat/withheld';
import { exchangesOf } from '#shared/context/exchanges';
import { estimateTokens } from '#shared/context/tokens';
import type { Summarising } from './summarise';

/** Messages as one text, which can be cut anywhere. */
export function transcriptOf(messages: Summarising['messages']): string {
  return messages
    .flatMap((message) => {
      const { role, name } = message;
      const text = messageText(message);
      const speaker = role === 'tool' ? `Result of the tool ${name ?? ''}` : capitalize(role);
      return text ? [`${speaker}: ${text}`] : [];
    })
    .join('\n\n');
}

/** For a model to read. Reasoning is left out, images are only named, and a quotation is not copied again. */
function messageText(message: Summarising['messages'][number]): string {
  const { content, tool_calls = [], attachments = [], images = [] } = message;
  return [
    isQuotation(message) ? LEFT_OUT : content,
    ...tool_calls.map((call) => `[Called the tool ${call.name} with ${call.arguments}]`),
    ...attachments.flatMap(({ name, text = '', excerpt }) => (excerpt ? [] : `[Attached: ${name}]\n${text}`)),
    ...images.map(() => '[An image]'),
  ]
    .filter((part) => part.trim())
    .join('\n');
}

/** How much of a text, from `start`, makes at most so many tokens. It ends between lines or words if it can. */
export function lengthFor(text: string, start: number, tokens: number): number {
  let piece = text.slice(start, start + tokens * 4);
  for (let size = estimateTokens(piece); size > tokens; size = estimateTokens(piece))
    piece = piece.slice(0, Math.floor((piece.length * tokens) / size));
  if (start + piece.length === text.length) return piece.length;
  const gap = ['\n\n', '\n', ' ']
    .map((each) => piece.lastIndexOf(each))
    .find((at) => at > piece.length * 0.8);
  return gap === undefined ? piece.replace(/[\ud800-\udbff]$/, '').length : gap + 1;
}

/** The exchange that holds a message, on whichever branch, or else the chat's last. */
export function exchangeAround(chat: Chat, message: string | null): Message[] {
  const path = branchThrough(chat, message);
  const position = message ? path.findIndex(({ id }) => id === message) : path.length;
  const exchange = exchangesOf(path).findLast(({ start }) => start <= position);
  if (!exchange) throw coded('noSuchMessage');
  return path.slice(exchange.start, exchange.end);
}
