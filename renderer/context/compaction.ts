import { omit } from 'es-toolkit';
import { create } from 'zustand';
import type { ModelChoice } from '#shared/chat/schema';
import type { ChatView } from '#shared/chat/view';
import { type Budget, buildContext, focusAt, outlineBefore } from '#shared/context/build-context';
import { dueCompaction, focusThatFits, planCompaction, quoteCompaction } from '#shared/context/compaction';
import { messagesIn } from '#shared/context/describe';
import type { ModelInfo } from '#shared/models/model';
import { budgetFor, describeOverflow } from '#shared/models/quote';
import { compactNumber, errorMessage, plural } from '#shared/text';
import { call, on } from '../api';
import { chatSettings } from '../chat/chat-model';
import { fetchView, refreshOpenChat, useOpenChat } from '../chat/open-chat';
import { focusSaved } from '../focus/move-focus';
import { defaultModel, modelInfo } from '../settings/models';
import { createAsker } from '../ui/asker';
import { notify } from '../ui/Toasts';
import { requestChatOf } from './sections';
import { showSummary } from './show-summary';

type Choice = 'summarise' | 'focus' | 'send' | 'cancel';

interface CompactionQuestion {
  model: ModelInfo;
  messages: number;
  tokens: number;
  requests: number;
  cost?: number;
  overflows: boolean;
  /** Why the last attempt failed. */
  failure?: string;
  canSend: boolean;
  canFocus: boolean;
}

export const compactionQuestion = createAsker<CompactionQuestion, Choice>('cancel');
/** The chats that this window is having summarised. */
export const useCompacting = create<Record<string, { done: number; isStopped?: true }>>(() => ({}));

interface Job {
  view: ChatView;
  choice: ModelChoice;
  model: ModelInfo;
  budget: Budget;
  /** The message whose place the prompt takes. */
  before?: string;
}

/** Before a prompt: compacts a chat that is near its model's limit. Throws if the user calls it off. */
export async function makeRoom(job: Job): Promise<ChatView> {
  const { view, budget, before } = job;
  refuseIfCompacting(view);
  const outline = outlineBefore(view.outline, before);
  const context = buildContext(outline, budget);
  if (!dueCompaction(outline, budget)) return view;
  if (await compact(job, true)) return (await fetchView(view.head.id)) ?? view;
  throw new Error(context.overflows ? describeOverflow(job.model, context.tokens) : 'No summary was made.');
}

/** The /compact command. */
export async function compactOpenChat(): Promise<void> {
  await focusSaved();
  await refreshOpenChat();
  const open = useOpenChat.getState();
  if (!open.view) return;
  refuseIfCompacting(open.view);
  const choice = chatSettings(open)?.model ?? (await defaultModel());
  const [model, sections] = await Promise.all([
    modelInfo(choice),
    call('context.sections', requestChatOf(choice, open)),
  ]);
  const isDone = await compact({ view: open.view, choice, model, budget: budgetFor(sections, model) }, false);
  await refreshOpenChat();
  if (isDone && useOpenChat.getState().visit === open.visit) showSummary();
}

export function stopCompacting(chat: string): Promise<void> {
  useCompacting.setState({ [chat]: { done: 0, isStopped: true } });
  return call('context.stopCompacting', { chat });
}

function refuseIfCompacting({ head }: ChatView): void {
  if (head.id in useCompacting.getState()) throw new Error('Wait for the summary, or stop it.');
}

/** False if the user called it off. */
async function compact(job: Job, isSending: boolean): Promise<boolean> {
  const { view, model, budget } = job;
  const outline = outlineBefore(view.outline, job.before);
  const { overflows } = buildContext(outline, budget);
  const plan = planCompaction(outline, budget);
  if (!plan) {
    throw new Error(
      overflows
        ? 'A summary would not make this fit: pins, kept files and the system prompt fill the window.'
        : 'There is nothing to summarise: recent and pinned exchanges are kept whole.',
    );
  }
  const takesNotes = !view.isTemporary && !view.head.private && view.head.settings?.memory !== false;
  const { requests, cost, isDear } = quoteCompaction(model, plan, { overflows, takesNotes });
  const focus = overflows || isSending ? focusThatFits(outline, budget) : undefined;
  const question = {
    model,
    messages: messagesIn(plan.unread),
    tokens: plan.tokens,
    requests,
    cost,
    overflows,
    canSend: isSending && !overflows,
    canFocus: focus !== undefined,
  };
  // Whoever undid a summary wants no other unasked.
  const mustAsk = isDear || (isSending && outline.hasUndoneSummary);

  let choice = mustAsk ? await compactionQuestion.ask(view.head.id, question) : 'summarise';
  while (choice === 'summarise') {
    try {
      return await summarise(job);
    } catch (error) {
      choice = await compactionQuestion.ask(view.head.id, { ...question, failure: errorMessage(error) });
    }
  }
  if (choice === 'focus') await call('chat.edit', { id: view.head.id, edit: focusAt(outline, focus ?? 0) });
  return choice !== 'cancel';
}

/** False if the user stopped it. */
async function summarise({ view, choice, budget, before }: Job): Promise<boolean> {
  const chat = view.head.id;
  useCompacting.setState({ [chat]: { done: 0 } });
  try {
    const job = { chat, model: choice, fixed: budget.fixed ?? 0, before };
    const { summary, warning } = await call('context.compact', job);
    const after = buildContext((await fetchView(chat))?.outline ?? view.outline, budget);
    const sizes = [buildContext(view.outline, budget), after].map(({ tokens }) => compactNumber(tokens));
    notify(
      `Summarised ${plural(messagesIn(after.summary?.covers ?? []), 'message')}, from about ${sizes.join(' to ')} tokens.`,
      {
        undo: () =>
          call('chat.edit', {
            id: chat,
            edit: { type: 'change-summary', summary, change: { undone: true } },
          }),
      },
    );
    if (warning) notify(warning, { isError: true });
    return true;
  } catch (error) {
    if (useCompacting.getState()[chat]?.isStopped) return false;
    throw error;
  } finally {
    useCompacting.setState((all) => omit(all, [chat]), true);
  }
}

on('context.compacting', ({ chat, done }) => {
  const running = useCompacting.getState()[chat];
  if (running) useCompacting.setState({ [chat]: { ...running, done } });
});
