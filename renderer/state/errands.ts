// The two things that a chat's model is asked to do for memory.

import { create } from 'zustand';
import { plural } from '#shared/base/text';
import type { ModelChoice } from '#shared/chat/schema';
import { buildContext } from '#shared/context/build-context';
import { costsMoreThanUsual } from '#shared/context/quote';
import { quoteSummary } from '#shared/context/summary-room';
import { wholeOutline } from '#shared/memory';
import { notify } from '../ui/Toasts';
import { call, on } from './api';
import { chatSettingsSaved } from './chat-model';
import { defaultModel, modelInfo } from './models';
import { focusSaved } from './move-focus';
import { openChat, openChatNow } from './open-chat';
import { chosenModel } from './turn';

export interface Errand {
  kind: 'note' | 'summarise';
  chat: string;
  model: ModelChoice;
  tokens: number;
  pieces: number;
  cost?: number;
  /** From 0 to 1, once it has begun. */
  done?: number;
}

/** The errand that the dialog shows. */
export const useErrand = create<{ errand?: Errand }>(() => ({}));

/** A summary is always confirmed first. Noting is too if it is dear, or if the chat has no model of its own yet. */
export async function startErrand(kind: Errand['kind']): Promise<void> {
  await Promise.all([focusSaved(), chatSettingsSaved()]);
  const { view } = openChatNow();
  if (!view) return;
  const chat = view.head.id;
  const refusal = kind === 'note' && (await call('memory.whyNoWriting', { chat }));
  if (refusal) throw new Error(refusal);
  const own = chosenModel();
  const model = own ?? (await defaultModel());
  const info = await modelInfo(model);
  const { tokens } = buildContext(kind === 'note' ? view.outline : wholeOutline(view.outline));
  const errand = { kind, chat, model, tokens, ...quoteSummary(info, tokens) };
  if (kind === 'summarise' || !own || errand.pieces > 1 || costsMoreThanUsual(info, tokens)) {
    useErrand.setState({ errand });
    return;
  }
  const dismiss = notify(`Asking ${model.model} what is worth noting…`);
  await runErrand(errand).finally(dismiss);
}

export async function runErrand({ kind, chat, model }: Errand): Promise<void> {
  if (kind === 'summarise') {
    const record = await call('memory.summarise', { chat, model });
    if (record) await openChat({ chat: record });
    return;
  }
  const count = await call('memory.note', { chat, model });
  if (count !== undefined)
    notify(count ? `Added ${plural(count, 'note')} to today’s log` : 'Nothing new to note');
}

export function followErrands(): void {
  on('memory.progress', ({ chat, done }) =>
    useErrand.setState(({ errand }) => (errand?.chat === chat ? { errand: { ...errand, done } } : {})),
  );
}
