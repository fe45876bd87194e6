import { omit } from 'es-toolkit';
import { create } from 'zustand';
import type { LiveReply } from '#shared/chat/reply';
import { call, on } from '../api';
import { refreshOpenChat, remember, useOpenChat } from './open-chat';

/** The replies being written, by chat. */
export const useLiveReplies = create<Record<string, LiveReply>>(() => ({}));

// Text gathers here and reaches the store once a frame. A hidden window has no frames, and needs none.
let latest: Record<string, LiveReply> = {};
let frame: number | undefined;

function publish(): void {
  if (frame !== undefined) cancelAnimationFrame(frame);
  frame = undefined;
  useLiveReplies.setState(latest, true);
}

function track(reply: LiveReply): void {
  latest = { ...latest, [reply.chat]: reply };
  publish();
}

on('reply.state', track);

on('reply.delta', ({ chat, content, reasoning }) => {
  const reply = latest[chat];
  if (!reply) return;
  const message = { ...reply.message, content: reply.message.content + content };
  if (reasoning) message.reasoning = (message.reasoning ?? '') + reasoning;
  latest = { ...latest, [chat]: { ...reply, message } };
  frame ??= requestAnimationFrame(publish);
});

on('reply.ended', async ({ chat, message }) => {
  // The saved message takes over before the live one goes, so that nothing blinks.
  const reply = latest[chat];
  if (reply && useOpenChat.getState().view?.head.id === chat) {
    remember([reply.message]);
    await refreshOpenChat();
  }
  if (latest[chat]?.message.id !== message) return;
  latest = omit(latest, [chat]);
  publish();
});

/** For a window that opens while replies are under way. */
export async function catchUpOnReplies(): Promise<void> {
  for (const reply of await call('reply.live')) track(reply);
}

export function useIsReplying(): boolean {
  const id = useOpenChat(({ view }) => view?.head.id);
  return useLiveReplies((replies) => id !== undefined && id in replies);
}
