import { omit } from 'es-toolkit';
import { useRef } from 'react';
import { create } from 'zustand';
import type { TurnReply } from '#shared/reply';
import { call, on } from './api';
import { type DialogName, useLayout } from './layout';
import { refreshChat, remember, shownChat, useChat } from './open-chat';

/** `heardAt` is when there was last any news of it, in milliseconds. */
export type HeardReply = TurnReply & { heardAt: number };

/** The replies being written, by turn. */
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

function track(reply: TurnReply): void {
  latest = { ...latest, [reply.turn]: { ...reply, heardAt: Date.now() } };
  publish();
}

async function handOver(step: HeardReply): Promise<void> {
  const chat = shownChat(step.chat);
  if (!chat) return;
  leaving.set(step.turn, step);
  remember(chat, [step.message, ...(step.results ?? [])]);
  await refreshChat(chat).finally(() => {
    if (leaving.get(step.turn) === step) leaving.delete(step.turn);
    publish();
  });
}

export function followReplies(): void {
  useLayout.subscribe((now, before) => isCovered(before) && !isCovered(now) && publish());

  on('reply.state', (reply) => {
    const before = latest[reply.turn];
    if (!before && reply.place !== 'aside')
      useAsked.setState({ [reply.chat]: reply.isFollowUp ? undefined : (reply.message.parent ?? undefined) });
    else if (before && before.message.id !== reply.message.id) void handOver(before);
    track(reply);
  });

  on('reply.delta', ({ turn, content, reasoning }) => {
    const reply = latest[turn];
    if (!reply) return;
    const message = { ...reply.message, content: reply.message.content + content };
    if (reasoning) message.reasoning = (message.reasoning ?? '') + reasoning;
    latest = { ...latest, [turn]: { ...reply, message, heardAt: Date.now() } };
    frame ??= requestAnimationFrame(publish);
  });

  on('reply.ended', async ({ turn }) => {
    const reply = latest[turn];
    // Even if the chat cannot be read just now, it must not seem to be replying for ever.
    if (reply) await handOver(reply).catch(() => {});
    latest = omit(latest, [turn]);
    publish();
  });
}

/** For a window that opens while replies are under way. */
export async function catchUpOnReplies(): Promise<void> {
  for (const reply of await call('reply.live')) if (!latest[reply.turn]) track(reply);
}

/** The latest to begin in a chat. One that is only another version counts if there is no other. */
export function replyIn(replies: Record<string, HeardReply>, chat?: string): HeardReply | undefined {
  return followedIn(replies, chat) ?? Object.values(replies).findLast((reply) => reply.chat === chat);
}

/** The one that will end the chat's branch. */
export function followedIn(replies: Record<string, HeardReply>, chat?: string): HeardReply | undefined {
  return Object.values(replies).findLast((reply) => reply.chat === chat && reply.place !== 'aside');
}

const isCovered = ({ dialog }: { dialog?: DialogName }): boolean =>
  dialog === 'search' || dialog === 'versions';

/** A message that is being written. Under a dialog that hides it, it stands still and leaves that the frames. */
export function useDrawnReply(id: string): HeardReply | undefined {
  const drawn = useRef<HeardReply>(undefined);
  return useLiveReplies((replies) => {
    const reply = Object.values(replies).find(({ message }) => message.id === id);
    if (!reply || !drawn.current || !isCovered(useLayout.getState())) drawn.current = reply;
    return drawn.current;
  });
}

export const isReplying = (chat: string): boolean => replyIn(useLiveReplies.getState(), chat) !== undefined;

export function useIsReplying(): boolean {
  const id = useChat(({ view }) => view?.head.id);
  return useLiveReplies((replies) => replyIn(replies, id) !== undefined);
}
