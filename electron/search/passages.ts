import type { Chat, Message } from '#shared/chat/schema';
import { splitBranches } from '#shared/chat/tree';
import type { ShownMessage } from '#shared/chat/view';
import { type Body, messagesIn } from './body';
import type { ChatIndex } from './chat-index';

/** Most chats fit in one passage, which makes ranking fast; the bound keeps re-indexing a long one cheap. */
const PASSAGE_CHARACTERS = 32_000;
const MESSAGE_OVERHEAD = 100;

/** The words of a message that search covers. */
export function searchableText({ content, attachments }: ShownMessage): string {
  if (!attachments) return content;
  return [content, ...attachments.flatMap(({ name, text }) => (text ? [name, text] : [name]))].join('\n');
}

/** The active branch and then the other messages, in runs of bounded size. There is always at least one. */
export function passagesOf(chat: Chat): Message[][] {
  const { history, branches } = splitBranches(chat);
  const whole = cut([...history, ...branches]);
  // Cut apart, or each new message would shift every passage of the other branches.
  return whole.length === 1 || branches.length === 0 ? whole : [...cut(history), ...cut(branches)];
}

/** A note's paragraphs and list items stand in for messages. */
export function passagesOfNote(text: string): Message[][] {
  const blocks = text.split(/\n(?:[ \t]*\n|(?=[-*#]+ ))/).filter((block) => block.trim());
  return cut(blocks.map((content, at) => ({ id: `${at}`, parent: `${at - 1}`, role: 'system', content })));
}

/** The title is there in a chat's first passage, with which it is indexed. */
export function readPassage(index: ChatIndex, key: number): { title: string; messages: ShownMessage[] } {
  const body = index.get<Body & { title: string }>(
    'SELECT title, json, text FROM bodies WHERE passage = ?',
    key,
  );
  return body ? { title: body.title, messages: messagesIn(body) } : { title: '', messages: [] };
}

function cut(messages: Message[]): Message[][] {
  let current: Message[] = [];
  let size = 0;
  const passages = [current];
  for (const message of messages) {
    const length = searchableText(message).length + MESSAGE_OVERHEAD;
    if (size > 0 && size + length > PASSAGE_CHARACTERS) {
      current = [];
      size = 0;
      passages.push(current);
    }
    current.push(message);
    size += length;
  }
  return passages;
}
