import { z } from 'zod';
import type { LocalModelsStatus } from '../models/local';
import { nothing, takes } from './call';

const model = z.object({ id: z.string() });

export const embeddedCalls = {
  'embedded.status': takes(nothing).returns<LocalModelsStatus>(),
  /** Answers when the download ends: true if the model is ready, false if it was cancelled. */
  'embedded.download': takes(model).returns<boolean>(),
  /** Keeps what has come, so that the download can be resumed. */
  'embedded.cancel': takes(nothing).returns(),
  /** Asks the user for a GGUF file, and adds it. */
  'embedded.chooseFile': takes(nothing).returns(),
  /** A model, or an unfinished download. */
  'embedded.remove': takes(model).returns(),
};

export interface EmbeddedEvents {
  'embedded.changed': LocalModelsStatus;
}
