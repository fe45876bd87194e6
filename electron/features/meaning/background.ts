// Embeds the library while the app runs, on the thread that searches it.

import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { clamp, throttle } from 'es-toolkit';
import { oneAtATime } from '#shared/base/async';
import { errorCode, errorMessage } from '#shared/base/errors';
import type { MeaningState } from '#shared/meaning';
import { DOWNLOAD_BYTES, isInstalled, modelFolder } from '../../models/meaning/model-files';
import type { Library } from '../../store/library/library';
import { type Meaning, MOST_THREADS, meaningOf } from './meaning';
import { meaningChoice } from './with-meaning';

const PROGRESS_MS = 1000;

export class BackgroundEmbedding {
  private readonly meaning: Meaning;
  private run = new AbortController();
  private notBefore = 0;
  private secondsLeft?: number;
  private problem?: string;
  private readonly embed: () => Promise<void> = oneAtATime(async () => {
    const { signal } = this.run;
    if (signal.aborted || !this.meaning.isEnabled) return;
    const tell = throttle(this.onChange, PROGRESS_MS);
    try {
      this.problem = undefined;
      await this.meaning.embedLibrary({
        // Half the processor, at low priority.
        threads: clamp(Math.floor(availableParallelism() / 2), 1, MOST_THREADS),
        signal,
        wait: async () => {
          while (performance.now() < this.notBefore) await sleep(this.notBefore - performance.now());
        },
        onProgress: (_, secondsLeft) => {
          this.secondsLeft = secondsLeft;
          tell();
        },
      });
    } catch (error) {
      // A model that was killed starts again, for as long as each start gets further.
      if (errorCode(error) === 'meaningCrashed' && this.secondsLeft !== undefined) void this.embed();
      else if (!signal.aborted) this.problem = errorMessage(error);
    }
    this.secondsLeft = undefined;
    tell();
  });

  constructor(
    private readonly library: Library,
    private readonly onChange: () => void,
  ) {
    this.meaning = meaningOf(library);
  }

  state(): MeaningState {
    const { home } = this.library;
    return {
      ...this.meaning.status(),
      isDeclined: meaningChoice(home) === false,
      downloadBytes: isInstalled(modelFolder(home)) ? 0 : DOWNLOAD_BYTES,
      secondsLeft: this.secondsLeft,
      problem: this.problem,
    };
  }

  /** Embeds whatever is new, or stops. */
  work(isWanted: boolean): void {
    if (!isWanted) this.run.abort();
    else if (this.run.signal.aborted) this.run = new AbortController();
    if (!this.meaning.isEnabled) {
      this.run.abort();
      this.problem = undefined;
      this.meaning.model.end?.();
    }
    void this.embed();
  }

  giveWay(ms: number): void {
    this.notBefore = performance.now() + ms;
  }
}
