import type { Chat } from '#shared/chat/schema';
import { hashOf } from '../system/hash';

/** What chats with no id of their own must share before they can be taken for one: source, title and opening. */
export function originOf({ agent, title, messages }: Chat): string {
  return hashOf(agent, title, messages[0]?.id ?? '');
}
