import { coded } from '#shared/base/errors';
/** Work that a model does for a chat outside its transcript: one piece at a time, which the user can stop. */
export class Errands {
  private readonly running = new Map<string, AbortController>();

  constructor(private readonly refusal: 'stillSummarising' | 'stillReading') {}

  assertIdle(chat: string): void {
    if (this.running.has(chat)) throw coded(this.refusal);
  }

  async run<Result>(chat: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.assertIdle(chat);
    const stopper = new AbortController();
    this.running.set(chat, stopper);
    try {
      return await work(stopper.signal);
    } finally {
      this.running.delete(chat);
    }
  }

  stop(chat: string): void {
    this.running.get(chat)?.abort();
  }
}
