// node-llama-cpp has a downloader, but it goes round the system's proxy and verifies no checksum.

import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { open, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { coded, errorCode, errorMessage } from '#shared/base/errors';
import { fileSize, type Offer, type Progress } from '#shared/models/local';
import { makeFolder } from '../../system/files';
import { rm } from '../../system/held-files';

/** A full disk would stop chats from being saved. */
const SPARE_BYTES = 500e6;

const manifest = z.object({
  ggufFile: z.object({
    rfilename: z.string(),
    size: z.int().positive(),
    lfs: z.object({ sha256: z.string() }).optional(),
  }),
});

/** Hugging Face, or a mirror of it. */
export interface Hub {
  address: string;
  fetch: typeof fetch;
}

export const hubAddress = (): string => process.env.HF_ENDPOINT || 'https://huggingface.co';

interface Job {
  hub: Hub;
  path: string;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export async function download({ repository, quantisation }: Offer, job: Job): Promise<void> {
  // Hugging Face names the file only to llama.cpp.
  const answer = await get(job, `v2/${repository}/manifests/${quantisation}`, { 'user-agent': 'llama-cpp' });
  const listed = manifest.safeParse(await answer.json().catch(() => undefined));
  if (!listed.success) throw coded('modelUndescribed', { host: hostOf(job) });
  const { rfilename, size, lfs } = listed.data.ggufFile;
  await downloadFile(
    { resource: `${repository}/resolve/main/${rfilename}`, size, checksum: lfs?.sha256 },
    job,
  );
}

export interface HubFile {
  resource: string;
  size: number;
  /** SHA-256. */
  checksum?: string;
}

/** Continues from whatever `path` holds. Returns only once that file is whole. */
export async function downloadFile({ resource, size, checksum }: HubFile, job: Job): Promise<void> {
  const { path, signal } = job;

  await makeFolder(dirname(path));
  const { bavail, bsize } = await statfs(dirname(path));
  const lacking = size - sizeOf(path) + SPARE_BYTES - bavail * bsize;
  if (lacking > 0) throw coded('downloadNoRoom', { lacking: fileSize(lacking) });

  // A cut connection is taken up again for as long as each attempt gets further.
  for (let kept = sizeOf(path); kept < size; kept = sizeOf(path)) {
    await append(job, resource, { done: kept, total: size });
    if (sizeOf(path) <= kept) throw coded('downloadBrokeOff', { host: hostOf(job) });
  }

  job.onProgress({ done: size, total: size });
  if (sizeOf(path) !== size || (checksum && (await sha256(path, signal)) !== checksum)) {
    await rm(path);
    throw coded('downloadDamaged');
  }
}

const hostOf = ({ hub }: Job): string => URL.parse(hub.address)?.host ?? hub.address;

async function get(job: Job, resource: string, headers: Record<string, string>): Promise<Response> {
  const { hub, signal } = job;
  const response = await hub
    .fetch(`${hub.address.replace(/\/+$/, '')}/${resource}`, { headers, signal, cache: 'no-store' })
    .catch((error) => {
      throw coded('hubUnreachable', { host: hostOf(job), reason: errorMessage(error) });
    });
  if (!response.ok) throw coded('hubRefused', { host: hostOf(job), status: response.status });
  return response;
}

/** Ends quietly if the connection does. */
async function append(job: Job, resource: string, { done: kept, total }: Progress): Promise<void> {
  const { status, body } = await get(job, resource, { range: `bytes=${kept}-` });
  // A server may ignore the range, and start from the beginning.
  let done = status === 206 ? kept : 0;
  await using file = await open(job.path, done ? 'a' : 'w');
  const reader = body?.getReader();
  try {
    while (reader && done <= total) {
      const chunk = await reader.read().catch(() => undefined);
      job.signal.throwIfAborted();
      if (!chunk?.value) break;
      await file.writeFile(chunk.value);
      done += chunk.value.length;
      job.onProgress({ done, total });
    }
    await file.sync();
  } catch (error) {
    throw errorCode(error) === 'ENOSPC' ? coded('downloadDiskFull') : error;
  } finally {
    reader?.cancel().catch(() => {});
  }
}

async function sha256(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash, { signal });
  return hash.digest('hex');
}
