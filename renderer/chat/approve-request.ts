import type { ModelChoice } from '#shared/chat/schema';
import { buildContext, outlineBefore } from '#shared/context/build-context';
import { type ModelInfo, modelKey } from '#shared/models/model';
import { budgetFor, describeOverflow, isUnusuallyDear } from '#shared/models/quote';
import { call } from '../api';
import { makeRoom } from '../context/compaction';
import { requestChatOf } from '../context/sections';
import { modelInfo } from '../settings/models';
import { createAsker } from '../ui/asker';
import { openDraftOwner, type useOpenChat } from './open-chat';

/** Asks whether to send a request that costs much more than the last. */
export const dearRequest = createAsker<{ model: ModelInfo; tokens: number }, boolean>(false);

interface PlannedRequest {
  open: ReturnType<typeof useOpenChat.getState>;
  model: ModelChoice;
  /** The message whose place the prompt takes; without one, it follows the last. */
  at?: string;
  promptTokens: number;
}

/** Compacts the chat if need be. Throws if the request cannot be made. False if it is dear, and the user declined. */
export async function approveRequest({
  open,
  model: choice,
  at,
  promptTokens,
}: PlannedRequest): Promise<boolean> {
  const [model, sections] = await Promise.all([
    modelInfo(choice),
    call('context.sections', requestChatOf(choice, open)),
  ]);
  const problem = sections.find((section) => section.problem)?.problem;
  if (problem) throw new Error(problem);
  const budget = budgetFor(sections, model, promptTokens);
  const view = open.view && (await makeRoom({ view: open.view, choice, model, budget, before: at }));
  const outline = outlineBefore(view?.outline ?? { messages: [], focus: 0 }, at);
  const { tokens, overflows } = buildContext(outline, budget);
  if (overflows) throw new Error(describeOverflow(model, tokens));
  const last = view?.totals.last;
  const lastTokens = last && modelKey(last) === modelKey(choice) ? last.input : 0;
  return (
    !isUnusuallyDear(model, tokens, lastTokens) ||
    dearRequest.ask(openDraftOwner(open).key, { model, tokens })
  );
}
