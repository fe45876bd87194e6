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
