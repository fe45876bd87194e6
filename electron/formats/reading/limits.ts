// Set well above real exports. The manual's page on importing states them.
import { coded, errorCode } from '#shared/base/errors';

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

/** A file that holds no conversations. In a folder or an archive, that is no failure. */
export const isUnrecognised = (error: unknown): boolean => !!errorCode(error)?.startsWith('unrecognised');
