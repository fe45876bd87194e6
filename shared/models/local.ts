import { z } from 'zod';

/** The id of the provider whose models run inside the app. */
export const EMBEDDED = 'embedded';

/** A GGUF file that is ready to chat with. */
export const localModel = z.object({
  id: z.string(),
  path: z.string(),
  bytes: z.number(),
  /** In tokens. */
  trainedWindow: z.number(),
});

export type LocalModel = z.infer<typeof localModel>;

/** A model that the app can download. */
export interface Offer {
  id: string;
  about: string;
  licence: string;
  /** Roughly: the server says exactly. */
  bytes: number;
  /** On Hugging Face. */
  repository: string;
  quantisation: string;
}

export interface Progress {
  done: number;
  total: number;
}

export interface OfferStatus extends Offer {
  isSuggested: boolean;
  /** What an unfinished download has left on disk. */
  bytesKept: number;
  /** While it is being downloaded. */
  progress?: Progress;
  /** Why the last download failed. */
  problem?: string;
}

export interface InstalledModel extends LocalModel {
  /** The app's own copy, which goes when the model is removed. */
  isDownloaded: boolean;
  isMissing: boolean;
}

export interface LocalModelsStatus {
  installed: InstalledModel[];
  offers: OfferStatus[];
}

/** In decimal units, as disks and download pages count. */
export function fileSize(bytes: number): string {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
