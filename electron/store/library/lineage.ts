// Tells one library from another, for what this computer keeps about each outside it.

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { isRecord } from '#shared/base/json';
import { readJson, stampOf, writeDurably } from '../../system/files';
import { hashOf, randomId } from '../../system/hash';
import type { Home } from '../../system/home';
import { FORMAT } from '../chats/new-chat';
import type { Library, Locked } from './library';
import type { LibraryFolder } from './location';
import { assertLibrary, MARKER } from './location';

/** The library that a setting belongs to: the id in its marker, and the folder where it was last seen. */
export interface Owner {
  id: string;
  root: string;
}

const fileOf = (home: Home): string => join(home.state, 'library-lineage.json');

function markerIn(root: string): Record<string, unknown> | undefined {
  if (!existsSync(join(root, MARKER))) return undefined;
  const text = readFileSync(join(root, MARKER), 'utf8');
  const [, marker] = attempt((): unknown => JSON.parse(text.trim()));
  return isRecord(marker) ? marker : {};
}

export function libraryIdOf(root: string): string | undefined {
  const id = markerIn(root)?.id;
  return typeof id === 'string' ? id : undefined;
}

/** A library that has no id yet is given one. */
export async function ownerOf(
  { home, root }: LibraryFolder & { home: Home },
  newId = randomId(),
): Promise<Owner> {
  assertLibrary({ root });
  const id = libraryIdOf(root);
  if (id) return { id, root };
  const [lineage, path] = [lineageOf({ home, root }), join(root, MARKER)];
  await writeDurably(
    path,
    `${JSON.stringify({ format: FORMAT, ...markerIn(root), id: newId })}\n`,
    stampOf(path),
  );
  await recordLineage(home, root, lineage);
  return { id: newId, root };
}

/**
 * The one that belongs to the library in this folder, also if that was moved or restored. A copy whose
 * original is still in its place is another library.
 */
export function ownedBy<Setting extends Owner>(root: string, settings: Setting[]): Setting | undefined {
  const marker = markerIn(root);
  // While its drive is unplugged, only its place is known.
  if (!marker) return settings.findLast((each) => each.root === root);
  const kin = settings.filter(({ id }) => id === marker.id);
  const hasLeft = (each: Owner): boolean => libraryIdOf(each.root) !== each.id;
  return (
    kin.find((each) => !hasLeft(each) && realpathSync(each.root) === realpathSync(root)) ??
    kin.findLast(hasLeft)
  );
}

/** Differs for any other folder, and for any copy put in this one's place. */
export function identityOf(root: string): string {
  return hashOf(root, stampOf(join(root, MARKER)) ?? '');
}

/** The same library for a long job, which fails at its next step if that is moved or swapped for another. */
export function heldInPlace(library: Library): Library {
  const identity = identityOf(library.root);
  function get(): string {
    const { root } = library;
    assertLibrary({ root });
    if (identityOf(root) !== identity) throw coded('librarySwapped');
    return root;
  }
  return Object.create(library, { root: { get } });
}

/**
 * The identity that the library had before any moves. Sync may trust what it remembers of a library that was
 * moved, but not of a copy, which could be older.
 */
export function lineageOf({ home, root }: LibraryFolder & { home: Home }): string {
  const identity = identityOf(root);
  return knownLineages(home)[identity] ?? identity;
}

/** Just before a move's switch. */
export function passLineageOn(library: Locked, to: string): Promise<void> {
  return recordLineage(library.home, to, lineageOf(library));
}

function knownLineages(home: Home): Record<string, string> {
  return attempt(() => readJson<Record<string, string>>(fileOf(home)))[1] ?? {};
}

function recordLineage(home: Home, root: string, lineage: string): Promise<void> {
  return writeDurably(fileOf(home), JSON.stringify({ ...knownLineages(home), [identityOf(root)]: lineage }));
}
