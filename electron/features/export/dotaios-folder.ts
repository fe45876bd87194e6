import { readFileSync } from 'node:fs';
import { appendFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from 'es-toolkit';
import { coded, errorCode } from '#shared/base/errors';
import { type SessionRow, sessionName, sessionOf } from '../../formats/writers/dotaios';
import { jsonLinesText, jsonText } from '../../formats/writers/writer';
import { rm } from '../../system/held-files';
import type { Destination } from './destination';
import type { OutputFolder } from './output-folder';

export const INDEX_PATH = 'memory/sessions/index.jsonl';
/** DotAIOS knows its folder by this file. */
export const MARKER_PATH = 'aios.json';
export const markerText = (): string =>
  jsonText({ schema_version: '1.0.0', created_at: new Date().toISOString(), ai_tools: [] });

// These three are DotAIOS's own.
const LOCK_RETRY_MS = 50;
const LOCK_PATIENCE_MS = 30_000;
const NAMELESS_LOCK_MS = 15_000;

const textAt = (path: string): string => attempt(() => readFileSync(path, 'utf8'))[1] ?? '';

/** Makes a folder a DotAIOS root, or adds to one. A session that is there already is not listed twice. */
export function dotaiosFolder(folder: OutputFolder): Destination {
  const rows: SessionRow[] = [];
  return {
    async add(chat) {
      const copy = folder.claim(
        (each) => sessionName(chat, each).path,
        (each) => {
          const { text, row } = sessionOf(chat, each);
          return textAt(join(folder.path, row.path)) === text.toWellFormed();
        },
      );
      const { text, row } = sessionOf(chat, copy);
      await folder.add([{ path: row.path, data: text, isOptional: true }], new Date(chat.updated));
      rows.push(row);
      return row.path;
    },
    async finish() {
      if (rows.length === 0) return;
      await folder.add([{ path: MARKER_PATH, data: markerText(), isOptional: true }]);
      await appendRows(join(folder.path, INDEX_PATH), rows);
    },
  };
}

async function appendRows(index: string, rows: SessionRow[]): Promise<void> {
  await using _lock = await lockIndex(index);
  const text = textAt(index);
  const listed = new Set(
    text.split('\n').map((line) => attempt(() => JSON.parse(line).path.replaceAll('\\', '/'))[1]),
  );
  const added = jsonLinesText(rows.filter(({ path }) => !listed.has(path)));
  const gap = text && !text.endsWith('\n') ? '\n' : '';
  if (added) await appendFile(index, gap + added, { mode: 0o600, flush: true });
}

/** Takes the lock that DotAIOS's own writers take: a file that holds its owner's process id. */
export async function lockIndex(index: string): Promise<AsyncDisposable> {
  const lock = `${index}.lock`;
  const release = (): Promise<void> => rm(lock, { force: true });
  const deadline = performance.now() + LOCK_PATIENCE_MS;
  while (performance.now() < deadline) {
    try {
      await writeFile(lock, String(process.pid), { flag: 'wx' });
      return { [Symbol.asyncDispose]: release };
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
      await ((await isAbandoned(lock)) ? release() : sleep(LOCK_RETRY_MS));
    }
  }
  throw coded('sessionsIndexHeld', { lock });
}

async function isAbandoned(lock: string): Promise<boolean> {
  const owner = Number(textAt(lock));
  if (owner > 0) return errorCode(attempt(() => process.kill(owner, 0))[0]) === 'ESRCH';
  const stats = await stat(lock).catch(() => undefined);
  return stats !== undefined && Date.now() - stats.mtimeMs > NAMELESS_LOCK_MS;
}
