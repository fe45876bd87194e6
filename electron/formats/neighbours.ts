import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { LARGEST_RECORD, megabytes } from './limits';
import type { LoadBytes, Source, SourceFile } from './reader';

/** Makes a finder that indexes each folder or archive once, so that many files do not cost their square. */
export function finderBy(
  keyOf: (path: string) => string | undefined,
): (source: Source, key: string) => SourceFile | undefined {
  const indexes = new WeakMap<SourceFile[], Map<string | undefined, SourceFile[]>>();
  return ({ neighbours }, key) => {
    const index = indexes.get(neighbours) ?? Map.groupBy(neighbours, ({ path }) => keyOf(path));
    indexes.set(neighbours, index);
    return index.get(key)?.[0];
  };
}

const findByPath = finderBy((path) => path);

/** The file at a path relative to this one's folder. */
export function fileBeside(source: Source, relativePath: string): SourceFile | undefined {
  return findByPath(source, posix.join(posix.dirname(source.path), relativePath));
}

export function loaderOf(file: SourceFile): LoadBytes {
  return async () => {
    if (file.size > LARGEST_RECORD) throw new Error(`It is larger than ${megabytes(LARGEST_RECORD)}.`);
    return buffer(await file.open());
  };
}
