import { megabytes } from '#shared/attachment-limits';
import { coded } from '#shared/base/errors';
import { decoderFor } from '../../system/files';
import { LARGEST_TEXT } from './limits';
import type { SourceFile } from './reader';

const REPLACEMENT = '\ufffd';

/** `onInvalid` is told when bytes were not UTF-8, and so were replaced in the text that comes next. */
export async function* textOf(file: SourceFile, onInvalid?: () => void): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const bytes of await file.open()) {
    decoder ??= decoderFor(bytes);
    const text = decoder.decode(bytes, { stream: true });
    // A file may hold the replacement character itself, and the first may have begun in the chunk before.
    if (
      decoder.encoding === 'utf-8' &&
      text.includes(REPLACEMENT, 1) &&
      !Buffer.from(bytes).includes(REPLACEMENT)
    )
      onInvalid?.();
    yield text;
  }
  if (decoder) yield decoder.decode();
}

export const hasLostCharacters = (value: unknown): boolean => JSON.stringify(value).includes(REPLACEMENT);

/** For formats that cannot be streamed. Lines end in a line feed, however they were saved. */
export async function wholeText(file: SourceFile): Promise<string> {
  const refuse = (): never => {
    throw coded('notUnicode');
  };
  let text = '';
  for await (const chunk of textOf(file, refuse)) {
    text += chunk;
    if (text.length > LARGEST_TEXT) throw coded('textTooLarge', { limit: megabytes(LARGEST_TEXT) });
  }
  return text.replace(/\r\n?/g, '\n').replaceAll('\0', '');
}
