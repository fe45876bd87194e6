import { setImmediate as letOthersRun } from 'node:timers/promises';
import { once, Semaphore } from 'es-toolkit';
import { allEnded } from '#shared/base/async';
import { coded, errorCode, errorMessage } from '#shared/base/errors';
import type { MeaningStatus } from '#shared/meaning';
import type { Landmarks } from '../../models/meaning/model-files';
import { isInstalled, landmarksIn, MODEL_NAME, modelFolder } from '../../models/meaning/model-files';
import type { EmbeddingModel } from '../../models/meaning/model-process';
import { ModelProcess } from '../../models/meaning/model-process';
import { recalled } from '../../store/index/catalogue';
import type { Library } from '../../store/library/library';
import type { Likeness } from '../../store/meaning/likeness';
import { likenessTo, vectorOfChat } from '../../store/meaning/likeness';
import {
  areVectorsSound,
  coverage,
  discardVectors,
  embedPassage,
  forgetOutdated,
  waitingPassages,
} from '../../store/meaning/vectors';
import { readJson } from '../../system/files';
import { isSqliteError } from '../../system/sqlite';
import { meaningChoice } from './with-meaning';

/** Passages between one look for newer ones and the next. */
const ROUND = 64;
/** Each takes memory, and more gain little. */
export const MOST_THREADS = 8;

export interface Embedding {
  /** How many texts are embedded at once. */
  threads: number;
  signal: AbortSignal;
  /** Awaited before each text. */
  wait?(): Promise<unknown>;
  onProgress?(status: MeaningStatus, secondsLeft: number): void;
}

const known = new WeakMap<Library, Meaning>();

export function meaningOf(library: Library, model?: Meaning['model']): Meaning {
  const meaning =
    known.get(library) ?? new Meaning(library, model ?? new ModelProcess(modelFolder(library.home)));
  known.set(library, meaning);
  return meaning;
}

/** Search by meaning, for one library: its model, and the work of embedding. */
export class Meaning {
  /** Typing on, or a page further, asks for the same vector again. */
  private readonly recent = new Map<string, Promise<Float32Array>>();

  private readonly gibberish = once(
    () => readJson<Landmarks>(landmarksIn(modelFolder(this.library.home))).gibberish,
  );

  constructor(
    private readonly library: Library,
    readonly model: EmbeddingModel & { end?(): void },
  ) {}

  get isEnabled(): boolean {
    return meaningChoice(this.library.home) === true && isInstalled(modelFolder(this.library.home));
  }

  status(): MeaningStatus {
    return { enabled: this.isEnabled, model: MODEL_NAME, ...this.mending(() => coverage(this.library)) };
  }

  async likenessTo(text: string): Promise<Likeness> {
    const vector = await recalled(this.recent, text, () => this.embed(text)).catch((error) => {
      this.recent.delete(text);
      throw error;
    });
    return this.mending(() => likenessTo(this.library, vector, this.gibberish()));
  }

  likenessToChat(id: string): Likeness | undefined {
    const vector = this.mending(() => vectorOfChat(this.library, id));
    return vector && likenessTo(this.library, vector);
  }

  /** Returns when nothing is left to embed. Each passage is saved as it is done, so a kill loses little. */
  async embedLibrary({ threads, signal, wait, onProgress }: Embedding): Promise<void> {
    const { library } = this;
    const slots = new Semaphore(threads);
    const spent = { seconds: 0, messages: 0 };
    const embed = async (text: string): Promise<Float32Array> => {
      await slots.acquire();
      try {
        await wait?.();
        signal.throwIfAborted();
        const start = performance.now();
        const vector = await this.embed(text);
        spent.seconds += (performance.now() - start) / 1000 / threads;
        return vector;
      } finally {
        slots.release();
      }
    };
    const owners = new Set<string>();
    for (;;) {
      const waiting = this.mending(() => waitingPassages(library, ROUND));
      if (waiting.length === 0) break;
      const status = this.status();
      const work = async (): Promise<void> => {
        for (let passage = waiting.shift(); passage; passage = waiting.shift()) {
          signal.throwIfAborted();
          await embedPassage(library, passage, embed);
          owners.add(passage.owner);
          status.embedded += passage.messages;
          spent.messages += passage.messages;
          onProgress?.(
            { ...status },
            ((status.total - status.embedded) * spent.seconds) / (spent.messages || 1),
          );
          // Passages whose vectors are all known would otherwise hold up searches on this thread.
          await letOthersRun();
        }
      };
      await allEnded(Array.from({ length: threads }, work));
    }
    if (owners.size > 0) forgetOutdated(library, [...owners]);
  }

  private embed(text: string): Promise<Float32Array> {
    return this.model.embed(text).catch((error) => {
      if (errorCode(error) === 'meaningCrashed') throw error;
      this.model.end?.();
      throw coded('meaningModelBroken', { reason: errorMessage(error) });
    });
  }

  /** Damaged vectors are made anew. If it is the index that is damaged, its own repair follows. */
  private mending<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!isSqliteError(error, 'damaged') || areVectorsSound(this.library)) throw error;
      discardVectors(this.library);
      return work();
    }
  }
}
