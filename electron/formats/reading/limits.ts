// Set well above real exports. The manual's page on importing states them.
import { coded } from '#shared/base/errors';

const MB = 1_000_000;

/** One conversation, line or attachment. */
export const LARGEST_RECORD = 256 * MB;
export const DEEPEST_RECORD = 2000;
/** A file that has to be read whole: text, Markdown or a page. */
export const LARGEST_TEXT = 64 * MB;
export const LARGEST_UNPACKED = 100_000 * MB;
export const DEEPEST_ARCHIVE = 3;
export const MOST_FILES = 1_000_000;
const HIGHEST_RATIO = 500;

/** Refuses what would unpack to an absurd size. Small files may be as repetitive as they like. */
export function assertUnpackable(packed: number, unpacked: number): void {
  if (unpacked > LARGEST_UNPACKED) throw coded('unpacksTooLarge');
  if (unpacked > LARGEST_RECORD && unpacked > packed * HIGHEST_RATIO)
    throw coded('unpacksTooMuch', { ratio: HIGHEST_RATIO });
}

/** A file that holds no conversations. Chosen by itself it is a failure; in a folder it is passed over. */
export class UnrecognisedError extends Error {}
