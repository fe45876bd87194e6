// Sync may trust what it remembers of a library that was moved, but not of a copy, which could be older.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { stampOf, writeDurably } from '../system/files';
import { hashOf } from '../system/hash';
import type { Library } from './library';
import { MARKER } from './location';

const fileOf = ({ home }: Library): string => join(home.state, 'library-lineage.json');

/** Differs for any other folder, and for any copy put in this one's place. */
export function identityOf(root: string): string {
  return hashOf(root, stampOf(join(root, MARKER)) ?? '');
}

/** The identity that the library had before any moves. */
export function lineageOf(library: Library): string {
  const identity = identityOf(library.root);
  const [, known] = attempt(() => JSON.parse(readFileSync(fileOf(library), 'utf8')));
  return known?.[identity] ?? identity;
}

/** Just before a move's switch, so it holds for both folders. Needs the lock. */
export function passLineageOn(library: Library, to: string): Promise<void> {
  const lineage = lineageOf(library);
  return writeDurably(
    fileOf(library),
    JSON.stringify({ [identityOf(library.root)]: lineage, [identityOf(to)]: lineage }),
  );
}
