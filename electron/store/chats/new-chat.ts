import { OWN_AGENT } from '#shared/chat/agents';
import type { Chat, ChatSettings } from '#shared/chat/schema';
import { randomId } from '../../system/hash';

export function newChat(title: string, settings?: ChatSettings): Chat {
  const now = new Date().toISOString();
  const chat: Chat = {
    id: randomId(),
    kind: 'chat',
    title,
    date: now,
    updated: now,
    agent: OWN_AGENT,
    messages: [],
    leaf: null,
  };
  return settings ? { ...chat, settings } : chat;
}

export const FORMAT = 1;
