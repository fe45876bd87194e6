import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDurably } from '../../system/files';
import type { Home } from '../../system/home';

const settingsFile = (home: Home): string => join(home.config, 'mirror.json');

/** Whether there is one, or was: its copies may still be waiting to be removed. */
export function hasMirror(home: Home): boolean {
  return existsSync(settingsFile(home));
}

export function mirrorFolder(home: Home): string | undefined {
  if (!hasMirror(home)) return undefined;
  try {
    return JSON.parse(readFileSync(settingsFile(home), 'utf8').trim()).folder || undefined;
  } catch (cause) {
    throw new Error(`${settingsFile(home)} cannot be read. Choose the folder for Markdown copies again.`, {
      cause,
    });
  }
}

export function recordMirrorFolder(home: Home, folder?: string): Promise<void> {
  return writeDurably(settingsFile(home), `${JSON.stringify({ folder })}\n`);
}
