import { pipeline, type Transform } from 'node:stream';
import { createGunzip, createZstdDecompress } from 'node:zlib';
import { errorMessage } from '#shared/text';
import { assertUnpackable } from './limits';
import type { SourceFile } from './reader';

const chunkSize = 256 * 1024;

export const damaged = (cause: unknown): Error =>
  new Error(`It is damaged. Was its download cut short? (${errorMessage(cause)})`);

/** What a gzip or Zstandard file holds, told by its first bytes. Any other file reads as it is. */
export function decompressed(file: SourceFile): SourceFile {
  return { ...file, path: file.path.replace(/\.(gz|zst)$/i, ''), open: async () => contentOf(file) };
}

async function* contentOf(file: SourceFile): AsyncGenerator<Uint8Array> {
  const chunks = (await file.open())[Symbol.asyncIterator]();
  try {
    const first = await chunks.next();
    if (first.done) return;
    let packed = 0;
    async function* all(): AsyncGenerator<Uint8Array> {
      for (let next: IteratorResult<Uint8Array> = first; !next.done; next = await chunks.next()) {
        packed += next.value.length;
        yield next.value;
      }
    }
    const decompressor = decompressorFor(first.value);
    if (!decompressor) return yield* all();
    let unpacked = 0;
    try {
      // A failure reaches this loop, so the callback has nothing to add.
      for await (const bytes of pipeline(all, decompressor, () => {})) {
        unpacked += bytes.length;
        assertUnpackable(packed, unpacked);
        yield bytes;
      }
    } catch (error) {
      throw error instanceof Error && 'errno' in error ? damaged(error) : error;
    }
  } finally {
    await chunks.return?.();
  }
}

function decompressorFor(start: Uint8Array): Transform | undefined {
  const signature = Buffer.from(start.subarray(0, 4)).toString('hex');
  if (signature.startsWith('1f8b08')) return createGunzip({ chunkSize });
  return signature === '28b52ffd' ? createZstdDecompress({ chunkSize }) : undefined;
}
