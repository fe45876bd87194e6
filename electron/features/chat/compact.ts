import { coded, errorMessage } from '#shared/base/errors';
import type { Chat, Message, ModelChoice } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import { buildContext, outlineBefore } from '#shared/context/build-context';
import {
  type CompactionPlan,
  dueCompaction,
  planCompaction,
  quoteCompaction,
} from '#shared/context/compaction';
import { outlineOf } from '#shared/context/outline';
import { coverOf } from '#shared/context/summaries';
import type { ModelServices } from '../../models/calling/billing';
import { type Summarising, summarise } from '../../models/summaries/summarise';
import { randomId } from '../../system/hash';

const INSTRUCTION =
  'Summarise the conversation above for an assistant that must carry it on without seeing it. Keep the user’s goals, instructions and preferences, what was decided and why, what was tried and failed, and what is still open. Copy names, numbers, paths and essential code exactly. Write only the summary.';

export interface Compacting {
  model: ModelChoice;
  /** The tokens that the request holds besides history. */
  fixed: number;
  /** The message whose place the next prompt takes, if it does not follow the last. */
  before?: string;
  signal: AbortSignal;
  /** Saves what matters to the daily log. */
  note(job: Omit<Summarising, 'instruction' | 'messages'> & { messages: Message[] }): Promise<unknown>;
  onProgress(done: number): void;
}

/** Adds a summary that stands in for a chat's older exchanges. It is saved last, so a failure leaves none. */
export async function compact(
  services: ModelServices,
  chat: Chat,
  { model, fixed, before, signal, note, onProgress }: Compacting,
): Promise<{ summary: string; warning?: string }> {
  const outline = outlineBefore(outlineOf(chat), before);
  const planNow = async (): Promise<CompactionPlan | undefined> =>
    planCompaction(outline, { limit: (await services.models.open(model)).info.contextWindow, fixed });
  let plan = await planNow();
  if (!plan) throw coded('summaryNoExchanges');
  const path = activePath(chat);
  let warning: string | undefined;
  let text = buildContext(outline).summary?.text ?? '';

  for (let unread = plan.unread; unread.length > 0; ) {
    const messages = unread.flatMap(({ start, end }) => path.slice(start, end));
    const job = { chat: chat.id, model, messages, signal };
    let noted = 0;
    // The originals stay, so notes that could not be taken are no reason to leave the chat stuck.
    await note({
      ...job,
      onProgress(done) {
        noted = done / 2;
        onProgress(noted);
      },
    }).catch((error) => {
      warning = `Nothing was added to the daily log. ${errorMessage(error)}`;
    });
    text = await summarise(services, {
      ...job,
      instruction: INSTRUCTION,
      earlier: text,
      onProgress: (done) => onProgress(noted + done * (1 - noted)),
    });
    // If the model has turned out to be smaller than was thought, fewer exchanges can stay whole.
    const next = await planNow();
    unread = next?.unread.slice(plan.unread.length) ?? [];
    if (next && unread.length > 0) plan = next;
  }
  signal.throwIfAborted();
  const summary = {
    id: randomId(),
    text,
    time: new Date().toISOString(),
    ...model,
    ...coverOf(path, plan.covers),
  };
  await services.store.edit(chat.id, [{ type: 'add-summary', summary }]);
  return { summary: summary.id, warning };
}

/** Between the steps of a reply nobody is there to ask, so it does only what a prompt would do unasked. */
export async function compactIfDue(
  services: ModelServices,
  chat: Chat,
  job: Compacting,
  takesNotes: boolean,
): Promise<boolean> {
  const outline = outlineBefore(outlineOf(chat), job.before);
  const { info } = await services.models.open(job.model);
  const budget = { limit: info.contextWindow, fixed: job.fixed };
  const plan = !outline.hasUndoneSummary && dueCompaction(outline, budget);
  const { overflows } = buildContext(outline, budget);

  if (!plan || quoteCompaction(info, plan, { overflows, takesNotes }).isDear) return false;
  await compact(services, chat, job);
  return true;
}
