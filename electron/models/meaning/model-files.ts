// The embedding model's files: IBM's Granite Embedding 97M Multilingual R2, as its publisher offers it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attemptAsync, sumBy } from 'es-toolkit';
import { errorCode } from '#shared/base/errors';
import type { Progress } from '#shared/models/local';
import { entriesOf, isLeftover } from '../../system/files';
import { rm } from '../../system/held-files';
import type { Home } from '../../system/home';
import { Lock } from '../../system/lock';
import type { Hub } from '../embedded/download';

const SOURCE =
  'ibm-granite/granite-embedding-97m-multilingual-r2/resolve/d0638e6c9b1f30388df3fd3187951b547c422883';
const FILES = [
  {
    name: 'tokenizer.json',
    size: 25_301_672,
    checksum: '4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f',
  },
  {
    name: 'model.safetensors',
    size: 194_889_568,
    checksum: 'f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be',
  },
];
/** Between tries for the lock, which another home may hold for a whole download. */
const RETRY_MS = 250;

export const MODEL_NAME = 'granite-embedding-97m-multilingual-r2';
export const DOWNLOAD_BYTES = sumBy(FILES, ({ size }) => size);

export const modelFolder = ({ models }: Home): string => join(models, MODEL_NAME);
export const weightsIn = (folder: string): string => join(folder, 'model.gguf');
/** What is measured of the model once it is downloaded. */
export interface Landmarks {
  /** All its vectors lean one way. Measuring from there lets their signs tell them apart. */
  centre: number[];
  /** The direction from there in which random letters lie. */
  gibberish: number[];
}

/** Written last. */
export const landmarksIn = (folder: string): string => join(folder, 'landmarks.json');

export const isInstalled = (folder: string): boolean =>
  existsSync(weightsIn(folder)) && existsSync(landmarksIn(folder));

export interface Installing {
  hub: Hub;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** Downloads what is missing, and has it made ready. Homes that share the folder take turns. */
export async function install(folder: string, prepare: () => Promise<void>, job: Installing): Promise<void> {
  const lock = new Lock(join(folder, 'download.lock'));
  while (!isInstalled(folder)) {
    const [failure] = await attemptAsync(() => lock.hold(() => installAlone(folder, prepare, job), 0));
    lock.close();
    if (!failure) return;
    if (errorCode(failure) !== 'lockBusy') throw failure;
    await sleep(RETRY_MS, undefined, { signal: job.signal });
  }
}

async function installAlone(
  folder: string,
  prepare: () => Promise<void>,
  { onProgress, ...job }: Installing,
): Promise<void> {
  if (isInstalled(folder)) return;
  const { downloadFile } = await import('../embedded/download');
  let before = 0;
  for (const { name, ...file } of FILES) {
    await downloadFile(
      { ...file, resource: `${SOURCE}/${name}` },
      {
        ...job,
        path: join(folder, name),
        onProgress: ({ done }) => onProgress({ done: before + done, total: DOWNLOAD_BYTES }),
      },
    );
    before += file.size;
  }
  await prepare();
  for (const { name } of entriesOf(folder))
    if (isLeftover(name) || FILES.some((file) => file.name === name)) await rm(join(folder, name));
}
