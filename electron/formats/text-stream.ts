import { decoderFor } from '../system/decode-text';
import { LARGEST_TEXT, megabytes } from './limits';
import type { SourceFile } from './reader';

export const NOT_UNICODE = 'It is saved in an encoding other than UTF-8 or UTF-16. Save it again as UTF-8.';

export async function* textOf(file: SourceFile, options?: { fatal: boolean }): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const bytes of await file.open()) {
    decoder ??= decoderFor(bytes, options);
    yield decoder.decode(bytes, { stream: true });
  }
  if (decoder) yield decoder.decode();
}

/** For formats that cannot be streamed. Lines end in a line feed, however they were saved. */
export async function wholeText(file: SourceFile): Promise<string> {
  let text = '';
  try {
    for await (const chunk of textOf(file, { fatal: true })) {
      text += chunk;
      if (text.length > LARGEST_TEXT) throw new Error(`It is more than ${megabytes(LARGEST_TEXT)} of text.`);
    }
  } catch (error) {
    throw error instanceof TypeError ? new Error(NOT_UNICODE) : error;
  }
  return text.replace(/\r\n?/g, '\n').replaceAll('\0', '');
}
