import * as http from 'node:http';
import { availableParallelism } from 'node:os';
import { coded } from '#shared/base/errors';
import { dayOf } from '#shared/chat/excerpts';
import { describeCoverage } from '#shared/meaning';
import { fileSize } from '#shared/models/local';
import { MOST_THREADS, meaningOf } from '../../features/meaning/meaning';
import { disableMeaning, enableMeaning } from '../../features/meaning/switch';
import type { RecallRequest } from '../../features/past-chats/recall';
import { hubAddress } from '../../models/embedded/download';
import type { Library } from '../../store/library/library';
import { openLibrary } from './open-library';
import type { Printing } from './output';
import { printResult, runLongJob, warn } from './output';

export async function meaningCommand(
  action: 'enable' | 'disable' | 'status',
  options: Printing,
): Promise<void> {
  const library = await openLibrary();
  if (action === 'disable') disableMeaning(library.home);
  if (action === 'enable') {
    await runLongJob(
      (line: string) => line,
      ({ signal, onProgress }) =>
        enable(library, signal, onProgress).catch((error) => {
          // Ctrl+C reaches the model's process too, so it can look like any failure.
          throw signal.aborted ? coded('meaningStopped') : error;
        }),
    );
  }
  const status = meaningOf(library).status();
  printResult(options, status, () =>
    status.enabled
      ? describeCoverage(status)
      : 'Search by meaning is off. Turn it on with "backscroll meaning enable".',
  );
}

async function enable(library: Library, signal: AbortSignal, tell?: (line: string) => void): Promise<void> {
  // Node's fetch goes round HTTPS_PROXY unless it is told.
  http.setGlobalProxyFromEnv?.();
  await enableMeaning(library.home, {
    hub: { address: hubAddress(), fetch },
    signal,
    onProgress: ({ done, total }) => tell?.(`Downloading the model: ${fileSize(done)} of ${fileSize(total)}`),
  });
  await meaningOf(library).embedLibrary({
    threads: Math.min(MOST_THREADS, availableParallelism()),
    signal,
    onProgress: (status, secondsLeft) => tell?.(describeCoverage(status, secondsLeft)),
  });
}

export async function recallCommand(
  words: string[],
  options: Printing & Omit<RecallRequest, 'question'>,
): Promise<void> {
  const { recall } = await import('../../features/past-chats/recall');
  const rows = await recall(await openLibrary(), { ...options, question: words.join(' '), onCaveat: warn });
  printResult(options, rows, () =>
    rows
      .map(
        ({ id, title, date, text }, at) =>
          `[${at + 1}] ${title} (${dayOf(date)}, ${id.slice(0, 8)})\n${text}`,
      )
      .join('\n\n'),
  );
  if (rows.length === 0 && !options.json) warn('Nothing found.');
}
