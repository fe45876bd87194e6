import { omit } from 'es-toolkit';
import { create } from 'zustand';
import type { LiveReply } from '#shared/chat/reply';
import { call, on } from '../api';
import { refreshOpenChat, remember, useOpenChat } from './open-chat';

/** `heardAt` is when there was last any news of it, in milliseconds. */
export type HeardReply = LiveReply & { heardAt: number };

/** The replies being written, by chat. */
export const useLiveReplies = create<Record<string, HeardReply>>(() => ({}));

/** By chat, a prompt whose answer has begun and that the transcript has not gone to yet. */
export const useAsked = create<Record<string, string | undefined>>(() => ({}));

// Text gathers here and reaches the store once a frame. A hidden window has no frames, and needs none.
let latest: Record<string, HeardReply> = {};
let frame: number | undefined;
/** Steps that have been saved, shown until the transcript has them from the file, so that nothing blinks. */
const leaving = new Map<string, HeardReply>();

function publish(): void {
  if (frame !== undefined) cancelAnimationFrame(frame);
  frame = undefined;
  useLiveReplies.setState({ ...latest, ...Object.fromEntries(leaving) }, true);
}

function track(reply: LiveReply): void {
  latest = { ...latest, [reply.chat]: { ...reply, heardAt: Date.now() } };
  publish();
}

async function handOver(step: HeardReply): Promise<void> {
  if (useOpenChat.getState().view?.head.id !== step.chat) return;
  leaving.set(step.chat, step);
  remember([step.message, ...(step.results ?? [])]);
  await refreshOpenChat().finally(() => {
    if (leaving.get(step.chat) === step) leaving.delete(step.chat);
    publish();
  });
}

on('reply.state', (reply) => {
  const before = latest[reply.chat];
  if (!reply.isFollowUp && before?.message.id !== reply.message.id)
    useAsked.setState({ [reply.chat]: reply.message.parent ?? undefined });
  if (!reply.isFollowUp) leaving.delete(reply.chat);
  else if (before && before.message.id !== reply.message.id) void handOver(before);
  track(reply);
});

on('reply.delta', ({ chat, content, reasoning }) => {
  const reply = latest[chat];
  if (!reply) return;
  const message = { ...reply.message, content: reply.message.content + content };
  if (reasoning) message.reasoning = (message.reasoning ?? '') + reasoning;
  latest = { ...latest, [chat]: { ...reply, message, heardAt: Date.now() } };
  frame ??= requestAnimationFrame(publish);
});

on('reply.ended', async ({ chat, message }) => {
  const reply = latest[chat];
  // Even if the chat cannot be read just now, it must not seem to be replying for ever.
  if (reply) await handOver(reply).catch(() => {});
  if (latest[chat]?.message.id !== message) return;
  latest = omit(latest, [chat]);
  publish();
});

/** For a window that opens while replies are under way. */
export async function catchUpOnReplies(): Promise<void> {
  for (const reply of await call('reply.live')) if (!latest[reply.chat]) track(reply);
}

export function useIsReplying(): boolean {
  const id = useOpenChat(({ view }) => view?.head.id);
  return useLiveReplies((replies) => id !== undefined && id in replies);
}
