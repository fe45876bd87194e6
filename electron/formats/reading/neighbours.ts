import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { noop } from 'es-toolkit';
import { megabytes } from '#shared/attachment-limits';
import { coded } from '#shared/base/errors';
import { LARGEST_RECORD } from './limits';
import { parseJson } from './parse-json';
import type { LoadBytes, Source, SourceFile } from './reader';
import { wholeText } from './text-stream';

/** Makes a finder that indexes each folder or archive once, so that many files do not cost their square. */
export function finderBy(
  keysOf: (path: string) => string[],
): (source: Source, key: string) => SourceFile | undefined {
  const indexes = new WeakMap<SourceFile[], Map<string, SourceFile>>();
  return ({ neighbours }, key) => {
    const byKey =
      indexes.get(neighbours) ??
      new Map(neighbours.flatMap((file) => keysOf(file.path).map((each) => [each, file])));
    indexes.set(neighbours, byKey);
    return byKey.get(key);
  };
}

const findByPath = finderBy((path) => [path]);

/** The file at a path relative to this one's folder. */
export function fileBeside(source: Source, relativePath: string): SourceFile | undefined {
  return findByPath(source, posix.join(posix.dirname(source.path), relativePath));
}

const parsed = new WeakMap<SourceFile, Promise<unknown>>();

/** What a file of names and the like holds, read once. A damaged one is as good as none: no message is in it. */
export async function jsonIn(file: SourceFile | undefined): Promise<unknown> {
  if (!file) return undefined;
  const value = parsed.get(file) ?? wholeText(file).then(parseJson).catch(noop);
  parsed.set(file, value);
  return value;
}

export function loaderOf(file: SourceFile): LoadBytes {
  return async () => {
    if (file.size > LARGEST_RECORD) throw coded('fileTooLarge', { limit: megabytes(LARGEST_RECORD) });
    return buffer(await file.open());
  };
}
