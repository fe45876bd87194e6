import type { Usage } from '#shared/models/model';
import type { ChatStore } from '../../store/chat-store';
import type { Models } from '../models';
import type { ConnectedModel } from '../protocol/connection';
import type { SpendLog } from '../spend-log';

/** What it takes to call a model on a chat's behalf. */
export interface ModelServices {
  store: ChatStore;
  models: Models;
  spendLog: SpendLog;
}

/** A temporary chat leaves no trace, here either. A line that cannot be written is not worth losing a reply for. */
export async function bill(
  { store, spendLog }: ModelServices,
  chat: string,
  model: ConnectedModel,
  usage?: Usage,
): Promise<void> {
  if (usage) await store.leaveTrace(chat, () => spendLog.record(model, usage)).catch(console.error);
}
