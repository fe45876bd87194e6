import mime from 'mime/lite';

export const mediaTypeOf = (name: string): string => mime.getType(name) ?? 'application/octet-stream';

const IMAGE_SIGNATURES = { png: /^.PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s };

/** Of the kinds of picture that models accept. */
export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  return Object.entries(IMAGE_SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}
