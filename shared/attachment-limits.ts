const MB = 1_000_000;

/** The largest file of each kind that is opened at all. */
export const MAX_FILE_BYTES = {
  image: 50 * MB,
  pdf: 50 * MB,
  word: 50 * MB,
  sheets: 50 * MB,
  slides: 50 * MB,
  page: 20 * MB,
  text: 4 * MB,
};

/** About half a million tokens. */
export const MAX_DOCUMENT_CHARACTERS = 2 * MB;

// What every provider accepts.
export const MAX_IMAGE_PIXELS = 2000;
export const MAX_IMAGE_BYTES = 3.5 * MB;
export const MAX_FILES_PER_PROMPT = 20;
/** Under 20 MB once it is in base64. */
export const MAX_IMAGE_BYTES_PER_PROMPT = 14 * MB;

export const megabytes = (bytes: number): string => `${bytes / MB} MB`;

const IMAGE_SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s };

/** Of the kinds of picture that models accept. */
export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  return Object.entries(IMAGE_SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}
