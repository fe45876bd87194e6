import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

/** A decoder for a file that starts with these bytes: UTF-8, or what its byte-order mark says. */
export function decoderFor(start: Uint8Array, options?: { fatal: boolean }): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', options);
}
