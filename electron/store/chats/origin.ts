import type { Chat } from '#shared/chat/schema';
import { hashOf } from '../../system/hash';

/** These come without an id only as text that was copied, where a title is whatever someone put above it. */
export const COPIED = ['text', 'chatgpt', 'claude', 'gemini'];

/** What chats with no id of their own must share before they can be taken for one: source, title and opening. */
export function originOf({ agent, title, messages }: Chat): string {
  return hashOf(agent, COPIED.includes(agent) ? '' : title, messages[0]?.id ?? '');
}
