import { orderBy } from 'es-toolkit';
import { coded } from '../base/errors';
import { plural } from '../base/text';
import type { Chat } from '../chat/schema';
import { activePath } from '../chat/tree';
import { buildContext } from './build-context';
import type { Span } from './exchanges';
import { outlineOf } from './outline';

/** The last exchanges that the model would see, whole or in a summary. */
export function exchangesToUndo(chat: Chat, count: number): Span[] {
  const active = buildContext(outlineOf(chat)).exchanges.filter((each) => each.sent || each.summarised);
  return first(count, active.reverse(), 'undo');
}

/** The exchanges that were excluded last. */
export function exchangesToRedo(chat: Chat, count: number): Span[] {
  const path = activePath(chat);
  const { exchanges } = buildContext(outlineOf(chat));
  const lastActive = exchanges.findLast(({ excluded }) => !excluded)?.start ?? -1;
  const timeOf = ({ start }: Span): number => Date.parse(path[start]?.marked_at ?? '') || 0;
  // Times can be equal or missing. Undo walks back from the end, so redo walks on from the last active exchange.
  const turnOf = ({ start }: Span): number => (start > lastActive ? start : 2 * path.length - start);
  const excluded = exchanges.filter((each) => each.excluded);
  return first(count, orderBy(excluded, [timeOf, turnOf], ['desc', 'asc']), 'redo');
}

function first(count: number, exchanges: Span[], verb: string): Span[] {
  if (exchanges.length === 0) throw coded('nothingTo', { verb });
  if (exchanges.length < count)
    throw coded('tooFewExchanges', { amount: plural(exchanges.length, 'exchange'), verb });
  return exchanges.slice(0, count);
}

/** How many exchanges "undo" or "redo" was told to take. */
export function parseCount(typed?: string): number {
  if (!typed) return 1;
  if (!/^[1-9]\d{0,8}$/.test(typed)) throw coded('notCount', { typed });
  return Number(typed);
}
