import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { asRecord, type Loose } from '#shared/base/json';
import type { SessionRow } from '../../../formats/writers/dotaios';
import { makeFolder, stampOf, writeDurably } from '../../../system/files';
import { INDEX_PATH, lockIndex } from '../../export/dotaios-folder';

/** Each line of a folder's `index.jsonl`, with what can be read of it. */
export function listedIn(folder: string): { line: string; row: Loose }[] {
  const index = join(folder, INDEX_PATH);
  const lines = existsSync(index) ? readFileSync(index, 'utf8').split('\n') : [];
  return lines
    .filter((line) => line.trim())
    .map((line) => ({ line, row: asRecord(attempt(() => JSON.parse(line.trim()))[1]) }));
}

/** Replaces the rows for some paths. Other programs' lines stay as they are. */
export async function relist(folder: string, paths: string[], rows: SessionRow[] = []): Promise<void> {
  const index = join(folder, INDEX_PATH);
  await makeFolder(dirname(index));
  await using _lock = await lockIndex(index);
  const stamp = stampOf(index);
  const replaced = new Set(paths);
  const kept = listedIn(folder).filter(({ row }) => !replaced.has(String(row.path).replaceAll('\\', '/')));
  const lines = [...kept.map(({ line }) => line), ...rows.map((row) => JSON.stringify(row))];
  await writeDurably(index, lines.map((line) => `${line}\n`).join(''), stamp);
}
