import { sumBy } from 'es-toolkit';
import type { ModelInfo } from '../models/model';
import { type Budget, buildContext, type Context, type Exchange } from './build-context';
import { joinSpans, type Span } from './exchanges';
import type { Outline } from './outline';
import { DEAR_DOLLARS } from './quote';
import { quoteSummary, summaryRoom } from './summary-room';

const RECENT_EXCHANGES = 2;
const MOST_FOR_REPLY = 16_000;

export interface CompactionPlan {
  /** What the new summary will stand for, including all that the present one does. */
  covers: Span[];
  /** The exchanges that the model has yet to read, and their size. */
  unread: Exchange[];
  tokens: number;
}

/** Too little of the window is left for a long reply. */
export function isNearLimit({ tokens }: Pick<Context, 'tokens'>, { limit }: Budget): boolean {
  return limit !== undefined && tokens > limit - Math.min(MOST_FOR_REPLY, limit * 0.15);
}

/** Which exchanges to summarise. Undefined if there are none, or if the request would not fit even so. */
export function planCompaction(outline: Outline, budget: Budget): CompactionPlan | undefined {
  const { limit = Number.POSITIVE_INFINITY, fixed = 0 } = budget;
  const { exchanges } = buildContext(outline);
  // The instructions that open an imported chat are to be followed to the letter.
  const staysWhole = ({ pinned, start, end }: Exchange): boolean =>
    pinned || outline.messages.slice(start, end).every(({ role }) => role === 'system');
  const sent = exchanges.filter((exchange) => exchange.sent);
  const unread = sent.filter((exchange) => !staysWhole(exchange));
  const { answer } = summaryRoom({ contextWindow: budget.limit });
  const room = limit - fixed - sizeOf(sent.filter(staysWhole)) - answer;
  if (room < 0) return undefined;

  // The last two stay if they take up to half of the room, and more while they are a small part of it.
  const small = Math.min(room, sizeOf(unread)) / 4;
  let kept = 0;
  for (let count = 0; unread.length > 0; count++) {
    kept += unread.at(-1)?.tokens ?? 0;
    if (kept > (count < RECENT_EXCHANGES ? room / 2 : small)) break;
    unread.pop();
  }
  const tokens = sizeOf(unread);
  if (tokens === 0) return undefined;
  const isUnread = new Set(unread);
  return {
    covers: joinSpans(exchanges.filter((each) => each.summarised || isUnread.has(each))),
    unread,
    tokens,
  };
}

/** The plan to follow before a request, if that needs room and a summary would make some. */
export function dueCompaction(outline: Outline, budget: Budget): CompactionPlan | undefined {
  const context = buildContext(outline, budget);
  const plan = isNearLimit(context, budget) ? planCompaction(outline, budget) : undefined;
  // Where other things fill the window, each request would pay for a summary that frees almost nothing.
  return plan && (context.overflows || plan.tokens >= context.tokens / 5) ? plan : undefined;
}

/** What following a plan takes, and whether that is enough to ask the user first. */
export function quoteCompaction(
  model: ModelInfo,
  plan: CompactionPlan,
  { overflows, takesNotes }: { overflows: boolean; takesNotes: boolean },
): { requests: number; cost?: number; isDear: boolean } {
  const { pieces, cost: each } = quoteSummary(model, plan.tokens);
  // The messages are read once more, for the daily log.
  const passes = takesNotes ? 2 : 1;
  const cost = each && each * passes;
  // A chat that only nears the limit may take two pieces.
  const isDear = pieces > (overflows ? 1 : 2) || (cost ?? 0) >= DEAR_DOLLARS;
  return { requests: pieces * passes, cost, isDear };
}

/** The earliest position from which the history fits with room to spare. Undefined if none does. */
export function focusThatFits(outline: Outline, budget: Budget): number | undefined {
  const { limit = Number.POSITIVE_INFINITY } = budget;
  const { exchanges, start: present, total } = buildContext(outline);
  let { tokens } = buildContext({ ...outline, focus: total }, budget);
  if (tokens > limit) return undefined;
  let focus = total;
  for (const exchange of exchanges.toReversed()) {
    if (!exchange.pinned && !exchange.excluded) tokens += exchange.tokens;
    if (tokens > limit * 0.7 || exchange.start < present) break;
    focus = exchange.start;
  }
  return focus;
}

const sizeOf = (exchanges: Exchange[]): number => sumBy(exchanges, ({ tokens }) => tokens);
