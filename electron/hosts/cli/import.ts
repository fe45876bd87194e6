import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { coded } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import type { Keep } from '#shared/chat/actions';
import {
  describeImport,
  type ImportProgress,
  LEFT_OUT,
  LEFT_OUT_KINDS,
  type LeftOut,
  originOf,
} from '#shared/import-report';
import { diskFile } from '../../features/import/sources';
import { UNNAMED } from '../../formats/reading/reader';
import { temporaryName } from '../../system/files';
import { rm } from '../../system/held-files';
import { findHome } from '../../system/home';
import { openLibraryAt } from '../library';
import { importOnTwoThreads } from '../workers/two-threads';
import { printResult, reportFailures, runLongJob, warn } from './output';

export async function importCommand(
  paths: string[],
  options: { json?: boolean; restoreDeleted?: boolean; bringBack?: string; keep?: Keep },
): Promise<void> {
  // A script cannot be shown a list to choose from, so it gets the backup's chats unless it says otherwise.
  const chosen = options.bringBack ?? (process.stdin.isTTY ? '' : 'chat');
  const bringBack = chosen.split(/[\s,]+/).filter((word) => word && word !== 'none');
  const unknown = bringBack.find((word) => !LEFT_OUT_KINDS.includes(word) && !/^[0-9a-f]{16}$/.test(word));
  if (unknown !== undefined) throw coded('bringBackUnknown', { kinds: LEFT_OUT_KINDS.join(', '), unknown });
  const library = await openLibraryAt(findHome());
  await using input = paths.includes('-') ? await spoolStandardInput(library.home.cache) : undefined;
  const inputs = paths.map((path) => (path === '-' && input ? diskFile(input.path, UNNAMED) : path));
  const { restoreDeleted, keep } = options;
  const onBringBack = (item: LeftOut): void =>
    warn(`Bringing back what was since removed: ${describeItem(item)}`);
  const { report } = await runLongJob(describeProgress, (watch) =>
    library.withIndex(() =>
      importOnTwoThreads(library, inputs, { ...watch, keep, restoreDeleted, bringBack, onBringBack }),
    ),
  );

  const { ignored, cancelled, ...counts } = report;
  reportFailures(report.failed);
  if (ignored.length > 0)
    warn(
      `Passed over ${plural(ignored.length, 'file')} without conversations, such as ${ignored[0]?.source}.`,
    );
  if (report.leftOut) warn(describeLeftOut(report.leftOut));
  else if (report.skipped > 0) warn('To bring back the chats that you deleted, add --restore-deleted.');
  if (cancelled) warn('Cancelled. What was already imported is kept.');
  printResult(options, counts, () => `${describeImport(report)}.`);
  if (cancelled) process.exitCode = 1;
}

const describeItem = (item: LeftOut): string => `${originOf(item)}: ${item.text.replace(/\s+/g, ' ')}`;

function describeLeftOut(items: LeftOut[]): string {
  return [
    LEFT_OUT,
    ...items.map((item) => `  ${item.key}  ${describeItem(item)}`),
    `To bring some back, add --bring-back KEY,KEY or a whole kind: --bring-back ${items[0]?.kind}.`,
  ].join('\n');
}

function describeProgress({ fraction, added }: ImportProgress): string {
  return `Importing: ${Math.floor(fraction * 100)}%, ${plural(added, 'chat')} added`;
}

/** A zip is read from its end, so a stream has to become a file first. */
async function spoolStandardInput(folder: string): Promise<{ path: string } & AsyncDisposable> {
  const path = join(folder, temporaryName());
  await pipeline(process.stdin, createWriteStream(path, { mode: 0o600 }));
  return { path, [Symbol.asyncDispose]: () => rm(path, { force: true }) };
}
