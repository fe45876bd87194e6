import type { Usage } from '#shared/models/model';
import type { Ledger } from '../ledger';
import type { Models } from '../models';
import type { ChatStore } from '../store';
import type { ConnectedModel } from './connection';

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
  if (usage && !store.isTemporary(chat)) await ledger.record(model, usage).catch(console.error);
}
