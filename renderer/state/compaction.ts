// A turn's questions and its summarising, as the window follows them.

import { create } from 'zustand';
import { compactNumber, plural } from '#shared/base/text';
import { buildContext } from '#shared/context/build-context';
import type { TurnAnswer, TurnQuestion } from '#shared/ipc/replies';
import { notify } from '../ui/Toasts';
import { call, on } from './api';
import { chatSettingsSaved } from './chat-model';
import { defaultModel } from './models';
import { focusSaved } from './move-focus';
import { opened, refreshChat, useDraftKey } from './open-chat';

export type OpenQuestion<Kind> = Extract<TurnQuestion, { kind: Kind }> & { answer(given: TurnAnswer): void };

/** By draft key. */
export const useQuestions = create<Record<string, OpenQuestion<TurnQuestion['kind']> | undefined>>(
  () => ({}),
);

export function useQuestion<Kind extends TurnQuestion['kind']>(kind: Kind): OpenQuestion<Kind> | undefined {
  const key = useDraftKey();
  return useQuestions((all) => (all[key]?.kind === kind ? (all[key] as OpenQuestion<Kind>) : undefined));
}

/** By chat, how far its summary is. */
export const useCompacting = create<Record<string, number | undefined>>(() => ({}));

/** The /compact command. */
export async function compactOpenChat(): Promise<void> {
  const chat = opened();
  await Promise.all([focusSaved(), chatSettingsSaved()]);
  const { view } = chat.getState();
  if (!view) return;
  const isDone = await call('context.compact', {
    chat: view.head.id,
    model: view.head.settings?.model ?? (await defaultModel()),
  });
  await refreshChat(chat);
  if (isDone) showSummary(chat);
}

/** Scrolls the transcript to the summary that is being sent, which stands above the first message after it. */
export function showSummary(chat = opened()): void {
  const outline = chat.getState().view?.outline;
  const end = outline && buildContext(outline).summary?.covers.at(-1)?.end;
  const next = end && (outline.messages[end] ?? outline.messages.at(-1));
  if (next) chat.setState({ target: { message: next.id } });
}

export function followChecks(): void {
  on('reply.question', ({ id, draft, question }) => {
    function answer(given: TurnAnswer): void {
      useQuestions.setState({ [draft]: undefined });
      void call('reply.answer', { id, answer: given });
    }
    useQuestions.getState()[draft]?.answer('cancel');
    useQuestions.setState({ [draft]: { ...question, answer } });
  });
  on('context.compacting', ({ chat, done }) => useCompacting.setState({ [chat]: done }));
  on('context.compacted', ({ chat, summary, messages, tokens, warning }) => {
    const edit = { type: 'change-summary', summary, change: { undone: true } } as const;
    notify(
      `Summarised ${plural(messages, 'message')}, from about ${tokens.map(compactNumber).join(' to ')} tokens.`,
      {
        undo: () => call('chat.edit', { id: chat, edit }),
      },
    );
    if (warning) notify(warning, { isError: true });
  });
}
