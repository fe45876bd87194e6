import { type ChildProcess, fork } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { coded } from '#shared/base/errors';

const IDLE_MS = 5 * 60_000;

export interface EmbeddingModel {
  /** Makes the downloaded files ready to run. */
  prepare(): Promise<void>;
  embed(text: string): Promise<Float32Array>;
}

/** The model, in a process that starts on first use, starts again after a crash, and ends when idle. */
export class ModelProcess implements EmbeddingModel {
  private running?: { child: ChildProcess; rpc: BirpcReturn<EmbeddingModel>; calls: number };
  private idle?: NodeJS.Timeout;

  constructor(private readonly folder: string) {}

  /** Preparing takes a gigabyte, which only ending the process gives back. */
  prepare(): Promise<void> {
    return this.use((model) => model.prepare()).finally(() => this.end());
  }

  embed(text: string): Promise<Float32Array> {
    return this.use((model) => model.embed(text));
  }

  end(): void {
    this.running?.child.kill('SIGKILL');
    this.running = undefined;
  }

  private async use<Result>(call: (model: EmbeddingModel) => Promise<Result>): Promise<Result> {
    clearTimeout(this.idle);
    this.running ??= this.start();
    const own = this.running;
    // Only a call in hand keeps a command from ending.
    own.calls++;
    own.child.ref();
    try {
      return await call(own.rpc);
    } finally {
      if (--own.calls === 0) {
        own.child.unref();
        if (own === this.running) this.idle = setTimeout(() => this.end(), IDLE_MS).unref();
      }
    }
  }

  private start(): NonNullable<typeof this.running> {
    // A utility process can only be started from Electron's main thread, and commands have none.
    // The app starts it from its reader, and has a window to give way to.
    const child = fork(
      join(import.meta.dirname, 'meaning-process.js'),
      [this.folder, isMainThread ? 'usual' : 'low'],
      {
        env: {
          ...process.env,
          ELECTRON_RUN_AS_NODE: '1',
          UV_THREADPOOL_SIZE: `${availableParallelism() + 2}`,
        },
        execArgv: [],
        serialization: 'advanced',
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      },
    );
    child.channel?.unref();
    const rpc = createBirpc<EmbeddingModel>(
      {},
      {
        post: (message) => child.send(message),
        on: (listener) => child.on('message', listener),
        timeout: -1,
      },
    );
    const ended = (): void => {
      if (this.running?.child === child) this.running = undefined;
      rpc.$rejectPendingCalls(({ reject }) => reject(coded('meaningCrashed')));
    };
    child.on('exit', ended).on('error', ended);
    return { child, rpc, calls: 0 };
  }
}
