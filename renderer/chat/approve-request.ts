import { create } from 'zustand';
import type { ChatSettings, ModelChoice } from '#shared/chat/schema';
import type { ChatView } from '#shared/chat/view';
import { buildContext } from '#shared/context/build-context';
import { type ModelInfo, modelKey } from '#shared/models/model';
import { budgetFor, describeOverflow, isUnusuallyDear } from '#shared/models/quote';
import { modelInfo } from '../settings/models';

export interface DearRequest {
  model: ModelInfo;
  tokens: number;
  answer(isApproved: boolean): void;
}

/** The request that the user is being asked about. */
export const useDearRequest = create<{ request?: DearRequest }>(() => ({}));

interface PlannedRequest {
  view?: ChatView;
  settings: ChatSettings & { model: ModelChoice };
  /** The message whose place the prompt takes; without one, it follows the last. */
  at?: string;
  promptTokens: number;
}

/** Throws if the request does not fit its model. False if it is dear, and the user declined. */
export async function approveRequest({ view, settings, at, promptTokens }: PlannedRequest): Promise<boolean> {
  const model = await modelInfo(settings.model);
  const { messages, focus } = view?.outline ?? { messages: [], focus: 0 };
  const end = messages.findIndex(({ id }) => id === at);
  const { tokens, overflows } = buildContext(
    { messages: end < 0 ? messages : messages.slice(0, end), focus },
    budgetFor({ ...view?.head.settings, ...settings }, model, promptTokens),
  );
  if (overflows) throw new Error(describeOverflow(model, tokens));
  const last = view?.totals.last;
  const lastTokens = last && modelKey(last) === modelKey(settings.model) ? last.input : 0;
  if (!isUnusuallyDear(model, tokens, lastTokens)) return true;

  useDearRequest.getState().request?.answer(false);
  return new Promise((resolve) => {
    const answer = (isApproved: boolean): void => {
      useDearRequest.setState({ request: undefined });
      resolve(isApproved);
    };
    useDearRequest.setState({ request: { model, tokens, answer } });
  });
}
