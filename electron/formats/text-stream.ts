import { decoderFor } from '../system/decode-text';
import type { SourceFile } from './reader';

export async function* textOf(file: SourceFile): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const bytes of await file.open()) {
    decoder ??= decoderFor(bytes);
    yield decoder.decode(bytes, { stream: true });
  }
  if (decoder) yield decoder.decode();
}
