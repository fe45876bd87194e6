import type { Exchange } from '#shared/context/build-context';

/** More would be thinner than a finger can aim at. */
export const MOST_BARS = 120;
const LOWEST = 0.16;
/** The fewest tokens that fill the height, so that a greeting does not look like a long exchange. */
const TALL = 400;

export interface Bar {
  /** The first exchange that it stands for. */
  first: number;
  count: number;
  /** From 0 to 1. */
  height: number;
  state: 'sent' | 'summarised' | 'left-out' | 'excluded';
  hasPin: boolean;
}

/** A bar for each exchange or, in a long chat, for each run of them. */
export function barsOf(exchanges: Exchange[]): Bar[] {
  const size = Math.ceil(exchanges.length / MOST_BARS);
  const bars: Bar[] = [];
  for (let first = 0; first < exchanges.length; first += size) {
    const run = exchanges.slice(first, first + size);
    bars.push({
      first,
      count: run.length,
      state: stateOf(run),
      hasPin: run.some(({ pinned, sent }) => pinned && sent),
      height: run.reduce((sum, { tokens }) => sum + tokens, 0) / run.length,
    });
  }
  // A square root, so that one huge exchange does not flatten the rest.
  const tallest = Math.max(TALL, ...bars.map(({ height }) => height));
  return bars.map((bar) => ({ ...bar, height: Math.max(LOWEST, Math.sqrt(bar.height / tallest)) }));
}

function stateOf(run: Exchange[]): Bar['state'] {
  if (run.some(({ sent }) => sent)) return 'sent';
  if (run.some(({ summarised }) => summarised)) return 'summarised';
  return run.every(({ excluded }) => excluded) ? 'excluded' : 'left-out';
}
