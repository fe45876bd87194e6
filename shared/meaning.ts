import { plural } from './base/text';
import type { Progress } from './models/local';
export interface MeaningStatus {
  enabled: boolean;
  model: string;
  /** In messages. */
  embedded: number;
  total: number;
}

/** All that the window shows of search by meaning. */
export interface MeaningState extends MeaningStatus {
  /** The user has turned it off, or declined it. */
  isDeclined: boolean;
  /** What turning it on would download. */
  downloadBytes: number;
  download?: Progress;
  secondsLeft?: number;
  isOnBattery?: boolean;
  problem?: string;
}

export function describeCoverage({ embedded, total }: MeaningStatus, secondsLeft?: number): string {
  const covered = `Search by meaning covers ${total ? Math.floor((100 * embedded) / total) : 100}% of your messages`;
  if (secondsLeft === undefined) return `${covered}.`;
  const minutes = Math.ceil(secondsLeft / 60);
  return `${covered}, with about ${minutes > 90 ? plural(Math.round(minutes / 60), 'hour') : plural(minutes, 'minute')} to go.`;
}
