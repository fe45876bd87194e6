import { type MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { debounce } from 'es-toolkit';
import { packError, unpackError } from '#shared/base/errors';
import type { Home } from './home';

/** Left alone, each busy thread sets aside tens of megabytes for short-lived objects. */
const LIMITS = { maxYoungGenerationSizeMb: 16 };

export interface Thread<Functions> {
  call: Functions;
  /** Whether a call is waiting for its answer. */
  isBusy(): boolean;
  stop(): Promise<void>;
}

export interface ThreadOptions {
  /** What the thread may call here. */
  callbacks?: object;
  onCrash?(error: Error): void;
  /** For a job's thread: it stops after so long without a call, which gives its memory back. */
  idleMs?: number;
  /** Keeps it running even so. */
  isNeeded?(): boolean;
}

/** Either end of the line to a thread. */
export function connect<Others extends object>(
  port: MessagePort | Worker,
  functions: object,
): BirpcReturn<Others> {
  return createBirpc<Others>(functions as Record<string, never>, {
    post: (message) => port.postMessage(message.e ? { ...message, e: packError(message.e) } : message),
    on: (listener) =>
      port.on('message', (message) =>
        listener(message.e ? { ...message, e: unpackError(message.e) } : message),
      ),
    timeout: -1,
  });
}

/** A worker thread that starts on first use, and again on the next use after it has stopped or crashed. */
export function thread<Functions extends object>(
  name: string,
  home: Home,
  { callbacks = {}, onCrash, idleMs, isNeeded }: ThreadOptions = {},
): Thread<Functions> {
  let running:
    | { worker: Worker; rpc: BirpcReturn<Record<string, (...args: unknown[]) => unknown>>; calls: number }
    | undefined;
  const isBusy = (): boolean => !!running?.calls;
  const rest = debounce(() => isBusy() || isNeeded?.() || stop(), idleMs ?? 0);

  function start(): NonNullable<typeof running> {
    const worker = new Worker(new URL(`./${name}-worker.js`, import.meta.url), {
      workerData: home,
      resourceLimits: LIMITS,
      // Erasing leaves the index's file open on purpose.
      trackUnmanagedFds: false,
    });
    const rpc = connect<Record<string, (...args: unknown[]) => unknown>>(worker, callbacks);
    worker.on('error', (error: Error) => {
      running = undefined;
      rpc.$close(error);
      onCrash?.(error);
    });
    return { worker, rpc, calls: 0 };
  }

  function call(method: string, ...args: unknown[]): Promise<unknown> {
    running ??= start();
    const own = running;
    own.calls++;
    return own.rpc.$call(method, ...args).finally(() => {
      own.calls--;
      if (idleMs !== undefined) rest();
    });
  }

  async function stop(): Promise<void> {
    const stopping = running?.worker.terminate();
    running = undefined;
    await stopping;
  }

  return {
    call: new Proxy({} as Functions, { get: (_, method: string) => call.bind(null, method) }),
    isBusy,
    stop,
  };
}

/** A worker's functions as main calls them: the worker supplies the library. */
export type Remote<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (library: never, ...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};
