// What importing and exporting share: Ctrl+C, and a line of progress in a terminal.
import { throttle } from 'es-toolkit';

const CLEAR_LINE = '\r\x1b[K';
const PROGRESS_MS = 100;

export async function runLongJob<Progress, Result>(
  describe: (progress: Progress) => string,
  work: (watch: { signal: AbortSignal; onProgress?: (progress: Progress) => void }) => Promise<Result>,
): Promise<Result> {
  const interruption = new AbortController();
  process.once('SIGINT', () => interruption.abort());
  const { signal } = interruption;
  if (!process.stderr.isTTY) return work({ signal });

  const show = (progress: Progress): void => void process.stderr.write(CLEAR_LINE + describe(progress));
  const onProgress = throttle(show, PROGRESS_MS, { edges: ['leading'] });
  return work({ signal, onProgress }).finally(() => process.stderr.write(CLEAR_LINE));
}
