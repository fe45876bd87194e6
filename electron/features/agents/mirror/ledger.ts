import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDurably } from '../../../system/files';
import type { Home } from '../../../system/home';

export interface Copy {
  /** In the mirror's folder. */
  path: string;
  /** Of the chat's files when it was copied. Absent until the copy is written and listed. */
  stamp?: string;
}

/**
 * The files that are ours, by folder and chat id. A copy is entered before it is written and dropped after it
 * is removed, so a kill never leaves one that nothing would remove. It holds no text.
 */
export type Ledger = Record<string, Record<string, Copy>>;

const ledgerFile = (home: Home): string => join(home.state, 'mirror-copies.json');

export function readLedger(home: Home): Ledger {
  return existsSync(ledgerFile(home)) ? JSON.parse(readFileSync(ledgerFile(home), 'utf8')) : {};
}

export function writeLedger(home: Home, ledger: Ledger): Promise<void> {
  return writeDurably(ledgerFile(home), JSON.stringify(ledger));
}
