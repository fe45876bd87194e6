import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Home } from '../system/home';

type WorkerName =
  | 'agents-worker'
  | 'reader-worker'
  | 'writer-worker'
  | 'import-worker'
  | 'index-worker'
  | 'export-worker'
  | 'capture-worker'
  | 'sync-worker'
  | 'document-worker';

/** Left alone, each busy thread sets aside tens of megabytes for short-lived objects. */
const LIMITS = { maxYoungGenerationSizeMb: 16 };

export interface Thread<Functions> {
  call: Functions;
  stop(): Promise<void>;
}

/** A worker thread that starts on first use, and again on the next use after a crash. */
export function thread<Functions extends object>(
  name: WorkerName,
  home: Home,
  callbacks: object = {},
  onCrash?: (error: Error) => void,
): Thread<Functions> {
  let running:
    | { worker: Worker; rpc: BirpcReturn<Record<string, (...args: unknown[]) => unknown>> }
    | undefined;

  function start(): NonNullable<typeof running> {
    const worker = new Worker(new URL(`./${name}.js`, import.meta.url), {
      workerData: home,
      resourceLimits: LIMITS,
      // Erasing leaves the index's file open on purpose.
      trackUnmanagedFds: false,
    });
    const rpc = createBirpc<Record<string, (...args: unknown[]) => unknown>>(
      callbacks as Record<string, unknown>,
      {
        post: (message) => worker.postMessage(message),
        on: (listener) => worker.on('message', listener),
        timeout: -1,
      },
    );
    worker.on('error', (error: Error) => {
      running = undefined;
      rpc.$close(error);
      onCrash?.(error);
    });
    return { worker, rpc };
  }

  return {
    call: new Proxy({} as Functions, {
      get:
        (_target, method: string) =>
        (...args: unknown[]) => {
          running ??= start();
          return running.rpc.$call(method, ...args);
        },
    }),
    async stop() {
      const stopping = running?.worker.terminate();
      running = undefined;
      await stopping;
    },
  };
}
