import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { coded, errorMessage } from '#shared/base/errors';
import { assertUnpackable } from './limits';
import type { SourceFile } from './reader';

type Bytes = AsyncIterable<Uint8Array>;

/** Zstandard can grow 30,000-fold, so it is given little at a time. */
const ZSTD_STEP = 2048;

export const damaged = (cause: unknown): Error => coded('archiveDamaged', { reason: errorMessage(cause) });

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
    const decompress = decompressorFor(first.value);
    if (!decompress) return yield* all();
    let unpacked = 0;
    for await (const bytes of explained(decompress(all()))) {
      unpacked += bytes.length;
      assertUnpackable(packed, unpacked);
      yield bytes;
    }
  } finally {
    await chunks.return?.();
  }
}

function decompressorFor(start: Uint8Array): ((packed: Bytes) => Bytes) | undefined {
  const signature = Buffer.from(start.subarray(0, 4)).toString('hex');
  if (signature.startsWith('1f8b08')) return gunzip;
  return signature === '28b52ffd' ? unzstd : undefined;
}

async function* explained(bytes: Bytes): Bytes {
  try {
    yield* bytes;
  } catch (error) {
    throw damaged(error);
  }
}

/** A failure reaches whoever reads the result, so the callback has nothing to add. */
const gunzip = (packed: Bytes): Bytes => pipeline(packed, createGunzip({ chunkSize: 256 * 1024 }), () => {});

/** Node's own decoder stops silently after the first frame, and at a cut. */
async function* unzstd(packed: Bytes): Bytes {
  const { Decompress } = await import('fzstd');
  const ready: Uint8Array[] = [];
  const decoder = new Decompress((bytes) => bytes.length > 0 && ready.push(bytes));
  for await (const chunk of packed) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP) {
      decoder.push(chunk.subarray(at, at + ZSTD_STEP));
      yield* ready.splice(0);
    }
  }
  decoder.push(new Uint8Array(), true);
  yield* ready;
}
