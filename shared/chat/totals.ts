import { sumBy } from 'es-toolkit';
import type { Message } from './schema';

/** What a chat's replies have used, on every branch. */
export interface Totals {
  tokens: number;
  /** In US dollars. */
  cost: number;
  /** The size of the latest request, and where it went. */
  last?: { provider: string; model: string; input: number };
}

export function totalsOf(messages: Message[]): Totals {
  const { provider, model, usage } = messages.findLast((message) => message.usage?.input) ?? {};
  return {
    tokens: sumBy(messages, (message) => (message.usage?.input ?? 0) + (message.usage?.output ?? 0)),
    cost: sumBy(messages, (message) => message.usage?.cost ?? 0),
    ...(provider && model && usage?.input && { last: { provider, model, input: usage.input } }),
  };
}
