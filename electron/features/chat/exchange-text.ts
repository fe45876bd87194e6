import type { Chat } from '#shared/chat/schema';
import { activePath, leafBelow, pathTo } from '#shared/chat/tree';
import { exchangesOf } from '#shared/context/exchanges';
import { transcriptOf } from '../../models/summaries/transcript-text';

/** The exchange that holds a message, on whichever branch, or else the chat's last, as text for another chat. */
export function exchangeText(chat: Chat, message: string | null): { title: string; text: string } {
  let path = activePath(chat);
  if (message && !path.some(({ id }) => id === message))
    path = pathTo(chat.messages, leafBelow(chat.messages, message));
  const position = message ? path.findIndex(({ id }) => id === message) : path.length;
  const exchange = exchangesOf(path).findLast(({ start }) => start <= position);
  if (!exchange) throw new Error('That chat has no such message.');
  const messages = path.slice(exchange.start, exchange.end);
  const day = (messages[0]?.time ?? chat.date).slice(0, 10);
  return { title: chat.title, text: `From the chat "${chat.title}", ${day}\n\n${transcriptOf(messages)}` };
}
