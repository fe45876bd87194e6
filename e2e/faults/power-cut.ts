// Turns a kill into a power cut, by taking away what `flushes.cjs` did not see flushed.

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

/** SQLite, git and Chromium flush where the victim cannot see it. A database loses its log, and the others nothing. */
const UNWATCHED = /\.(sqlite|lock)(-wal|-shm|-journal)?$|^git\b|^window$/;

export interface Cut {
  /** Whether a folder's changes, or a database's log, reached the disk though nothing flushed them. */
  isLucky(path: string): boolean;
  /** As if the product never flushed these. */
  ignoring?: 'files' | 'folders';
}

type Entries = Record<string, { id: number; isFolder: boolean }>;

export class Disk {
  constructor(
    private readonly journal: string,
    private readonly roots: string[],
  ) {}

  /** For `flushes.cjs`. */
  watching({ ignoring }: Cut) {
    writeFileSync(this.journal, '');
    return { journal: this.journal, roots: this.roots, unwatched: UNWATCHED.source, ignoring };
  }

  /** Returns how many files and folders it changed. */
  cutPower({ isLucky }: Cut) {
    // The last line is empty, or torn.
    const lines = readFileSync(this.journal, 'utf8').split('\n').slice(0, -1);
    const flushed = new Map(lines.map((line) => JSON.parse(line)).map((state) => [state.id, state]));
    // All is looked at first, since a new file may get the number of one that is removed.
    const present = new Map<number, Entries>();
    const look = (path: string) => {
      const stats = statSync(path);
      if (stats.isDirectory()) {
        const names = readdirSync(path).filter((name) => !UNWATCHED.test(name));
        present.set(stats.ino, Object.fromEntries(names.map((name) => [name, look(join(path, name))])));
      }
      return { id: stats.ino, isFolder: stats.isDirectory() };
    };
    const tops = this.roots.map((path) => ({ path, ...look(path) }));

    let changes = 0;
    function rewindFolder(path: string, id: number, now: Entries) {
      const kept: Entries = (isLucky(path) && present.get(id)) || flushed.get(id)?.entries || {};
      for (const name of new Set([...Object.keys(now), ...Object.keys(kept)])) {
        const [place, entry] = [join(path, name), kept[name]];
        const isSame = entry?.id === now[name]?.id;
        if (!isSame) rmSync(place, { recursive: true, force: true, maxRetries: 5 });
        const bytes = Buffer.from(flushed.get(entry?.id)?.bytes ?? '', 'base64');
        const isIntact = isSame && (entry.isFolder || readFileSync(place).equals(bytes));
        if (!isIntact) changes++;
        if (entry?.isFolder) {
          mkdirSync(place, { recursive: true });
          rewindFolder(place, entry.id, (isSame && present.get(entry.id)) || {});
        } else if (entry && !isIntact) writeFileSync(place, bytes);
      }
      for (const name of readdirSync(path))
        if (name.endsWith('.sqlite') && !isLucky(join(path, name))) dropLog(join(path, name));
    }
    for (const { path, id } of tops) rewindFolder(path, id, present.get(id) ?? {});
    return changes;
  }
}

/** SQLite flushes its log only for a checkpoint, so what has been committed since the last one goes. */
function dropLog(database: string) {
  const [log, shared] = ['-wal', '-shm'].map(
    (end) => existsSync(database + end) && readFileSync(database + end),
  );
  if (!log || !shared || log.length < 32 || shared.length < 132) return;
  // The sizes and offsets are those of SQLite's "WAL-mode file format".
  const [pageSize, checkpointed] = [log.readUInt32BE(8), shared.readUInt32LE(128)];
  truncateSync(`${database}-wal`, Math.min(log.length, 32 + checkpointed * (24 + pageSize)));
  rmSync(`${database}-shm`);
}
