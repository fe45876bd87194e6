import { type BirpcReturn, createBirpc } from 'birpc';
import { Mutex } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { AppFunctions, Channel, EngineFunctions, Generated, Generation, Piece } from './protocol';

const IDLE_MS = 5 * 60_000;
/** The engine does not hear Stop while it loads a model or reads a long prompt. */
const STOP_PATIENCE_MS = 3000;

export interface EngineProcess extends Channel {
  onExit(listener: () => void): void;
  kill(): void;
}

interface Running {
  process: EngineProcess;
  rpc: BirpcReturn<EngineFunctions, AppFunctions>;
  /** Of the model that it has open. */
  path?: string;
}

/** llama.cpp, in a process that starts on first use, starts again after a crash, and ends when idle. */
export class Engine {
  private running?: Running;
  // Requests wait here rather than in the process, so that a crash costs only the one in hand.
  private readonly turn = new Mutex();
  private hear?: (piece: Piece) => void;
  private calls = 0;
  private idle?: NodeJS.Timeout;

  constructor(private readonly launch: () => EngineProcess) {}

  inspect(path: string): Promise<number> {
    return this.use(({ rpc }) => rpc.inspect(path));
  }

  async generate(
    generation: Generation,
    hear: (piece: Piece) => void,
    signal: AbortSignal,
  ): Promise<Generated> {
    await this.turn.acquire();
    let patience: NodeJS.Timeout | undefined;
    const stop = (): void => {
      void this.running?.rpc.stop();
      patience = setTimeout(() => this.end(this.running), STOP_PATIENCE_MS);
    };
    try {
      signal.throwIfAborted();
      signal.addEventListener('abort', stop);
      this.hear = hear;
      return await this.use((running) => {
        running.path = generation.path;
        return running.rpc.generate(generation);
      });
    } finally {
      signal.removeEventListener('abort', stop);
      clearTimeout(patience);
      this.turn.release();
    }
  }

  /** Lets go of a model that is being removed. Resolves once its file is closed. */
  async release(path: string): Promise<void> {
    const { running } = this;
    if (running?.path !== path) return;
    await new Promise<void>((resolve) => {
      running.process.onExit(resolve);
      this.end(running, coded('modelRemoved'));
    });
  }

  private async use<Result>(call: (running: Running) => Promise<Result>): Promise<Result> {
    clearTimeout(this.idle);
    this.running ??= this.start();
    this.calls++;
    try {
      return await call(this.running);
    } finally {
      if (--this.calls === 0) this.idle = setTimeout(() => this.end(this.running), IDLE_MS).unref();
    }
  }

  private start(): Running {
    const process = this.launch();
    const rpc = createBirpc<EngineFunctions, AppFunctions>(
      { hear: (piece) => void (this.running === running && this.hear?.(piece)) },
      { post: process.post, on: process.on, eventNames: ['stop'], timeout: -1 },
    );
    const running: Running = { process, rpc };
    process.onExit(() => this.end(running));
    return running;
  }

  private end(running: Running | undefined, reason = coded('engineCrashed')): void {
    if (!running || running !== this.running) return;
    this.running = undefined;
    running.rpc.$rejectPendingCalls(({ reject }) => reject(reason));
    running.process.kill();
  }
}
