import * as http from 'node:http';
import { availableParallelism } from 'node:os';
import { coded } from '#shared/base/errors';
import { describeCoverage } from '#shared/meaning';
import { fileSize } from '#shared/models/local';
import { MOST_THREADS, meaningOf } from '../../features/meaning/meaning';
import { disableMeaning, enableMeaning } from '../../features/meaning/switch';
import type { RecallRequest } from '../../features/past-chats/recall';
import { hubAddress } from '../../models/embedded/download';
import { openLibrary } from './open-library';
import type { Printing } from './output';
import { localDay, printResult, runLongJob, warn } from './output';

export async function meaningCommand(
  action: 'enable' | 'disable' | 'status',
  options: Printing,
): Promise<void> {
  const library = await openLibrary();
  const meaning = meaningOf(library);
  if (action === 'disable') disableMeaning(library.home);
  if (action === 'enable') {
    await runLongJob(
      (line: string) => line,
      async ({ signal, onProgress }) => {
        // Node's fetch goes round HTTPS_PROXY unless it is told.
        http.setGlobalProxyFromEnv?.();
        await enableMeaning(library.home, {
          hub: { address: hubAddress(), fetch },
          signal,
          onProgress: ({ done, total }) =>
            onProgress?.(`Downloading the model: ${fileSize(done)} of ${fileSize(total)}`),
        });
        await meaning.embedLibrary({
          threads: Math.min(MOST_THREADS, availableParallelism()),
          signal,
          onProgress: (status, secondsLeft) => onProgress?.(describeCoverage(status, secondsLeft)),
        });
      },
    ).catch((error) => {
      throw error?.name === 'AbortError' ? coded('meaningStopped') : error;
    });
  }
  const status = meaning.status();
  printResult(options, status, () =>
    status.enabled
      ? describeCoverage(status)
      : 'Search by meaning is off. Turn it on with "backscroll meaning enable".',
  );
}

export async function recallCommand(
  words: string[],
  options: Printing & Omit<RecallRequest, 'question'>,
): Promise<void> {
  const { recall } = await import('../../features/past-chats/recall');
  const rows = await recall(await openLibrary(), { ...options, question: words.join(' ') });
  printResult(options, rows, () =>
    rows
      .map(
        ({ id, title, date, text }, at) =>
          `[${at + 1}] ${title} (${localDay(date)}, ${id.slice(0, 8)})\n${text}`,
      )
      .join('\n\n'),
  );
  if (rows.length === 0 && !options.json) warn('Nothing found.');
}
