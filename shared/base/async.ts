import { Mutex } from 'es-toolkit';
/** Gives a function that runs each piece of work once the one before has ended, however that ended. */
export function inTurns(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  const mutex = new Mutex();
  return (work) =>
    mutex
      .acquire()
      .then(work)
      .finally(() => mutex.release());
}

/** Calls that come while `work` runs become one more run after it, so slow work never queues up. */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let isRunning = false;
  let isWanted = false;
  return async function run() {
    isWanted = isRunning;
    if (isRunning) return;
    isRunning = true;
    try {
      await work();
    } finally {
      isRunning = false;
      if (isWanted) void run();
    }
  };
}

/** Unlike `Promise.all`, it throws the first failure only once nothing is still at work. */
export async function allEnded(work: Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work))
    if (outcome.status === 'rejected') throw outcome.reason;
}
