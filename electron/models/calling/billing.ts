import type { Usage } from '#shared/models/model';
import type { ChatStore } from '../../store/chat-store';
import type { Ledger } from '../ledger';
import type { Models } from '../models';
import type { ConnectedModel } from '../protocol/connection';

/** What it takes to call a model on a chat's behalf. */
export interface ModelServices {
  store: ChatStore;
  models: Models;
  ledger: Ledger;
}

/** A temporary chat leaves no trace, here either. A line that cannot be written is not worth losing a reply for. */
export async function bill(
  { store, ledger }: ModelServices,
  chat: string,
  model: ConnectedModel,
  usage?: Usage,
): Promise<void> {
  if (usage) await store.leaveTrace(chat, () => ledger.record(model, usage)).catch(console.error);
}
