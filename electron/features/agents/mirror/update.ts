// Markdown copies of chats in DotAIOS's layout. Any process may bring them up to date, and none needs the
// library's lock for it.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { coded } from '#shared/base/errors';
import { listStamps } from '../../../store/index/list';
import type { Library } from '../../../store/library/library';
import { assertLibrary } from '../../../store/library/location';
import { assertOutside } from '../../../store/library/own-files';
import { visibilityOf } from '../../../store/privacy/visibility';
import { makeFolder, writeDurably } from '../../../system/files';
import { hasMirror } from '../../../system/home';
import { Lock } from '../../../system/lock';
import { INDEX_PATH, MARKER_PATH, markerText } from '../../export/dotaios-folder';
import { type CopyLedger, readLedger, removeCopies, writeCopies, writeLedger } from './copies';
import { claimMirrorFolder, mirrorFolder, recordMirrorFolder } from './folder';

/** Raise this when copies are to hold less than they did, so that those already made are written again. */
const EDITION = 2;

/** With no folder, turns the mirror off. The copies in the last one are removed; `updateMirror` makes new ones. */
export async function setMirror(library: Library, chosen?: string): Promise<void> {
  const folder = chosen && resolve(chosen);
  if (folder) await prepare(library, folder);
  await withLedger(library, async (ledger) => {
    await recordMirrorFolder(library.home, folder);
    await removeHidden(library, ledger);
  });
}

/** Makes the mirror agree with the index. */
export async function updateMirror(library: Library): Promise<void> {
  if (!hasMirror(library.home)) return;
  const tried = new Set<string>();
  const round = async (ledger: CopyLedger): Promise<boolean> => {
    // In every round, so that a long first copy does not delay a removal.
    const shown = await removeHidden(library, ledger);
    const folder = mirrorFolder(library.home);
    if (!folder) return false;
    if (!existsSync(folder)) throw coded('mirrorMissing', { folder });
    ledger[folder] ??= {};
    const copies = ledger[folder];
    if (!existsSync(join(folder, INDEX_PATH)))
      for (const copy of Object.values(copies)) copy.stamp = undefined;
    const isCurrent = (id: string, stamp: string): boolean =>
      copies[id]?.stamp === stamp && existsSync(join(folder, copies[id].path));
    const stale = [...shown].filter(([id, stamp]) => !tried.has(id) && !isCurrent(id, stamp));
    if (stale.length === 0) return false;
    const waiting = new Map(stale);
    await writeCopies(library, folder, copies, waiting, () => writeLedger(library.home, ledger));
    for (const [id] of stale) if (!waiting.has(id)) tried.add(id);
    return true;
  };
  while (await withLedger(library, round));
}

/** Removes the copies of chats that are private, deleted or erased, and makes none. */
export async function pruneMirror(library: Library): Promise<void> {
  await withLedger(library, (ledger) => removeHidden(library, ledger));
}

/** Returns the chats that should have a copy, oldest first, with their files' stamps. */
async function removeHidden(library: Library, ledger: CopyLedger): Promise<Map<string, string>> {
  assertLibrary(library);
  await claimMirrorFolder(library.home);
  const current = mirrorFolder(library.home);
  const shown = current ? shownChats(library) : new Map<string, string>();
  for (const [folder, copies] of Object.entries(ledger)) {
    const hidden = Object.keys(copies).filter((id) => folder !== current || !shown.has(id));
    // On a drive that is unplugged, they stay in the ledger until it is back.
    if (hidden.length === 0 || !existsSync(folder)) continue;
    await removeCopies(folder, copies, hidden);
    if (folder !== current) delete ledger[folder];
    await writeLedger(library.home, ledger);
  }
  return shown;
}

function shownChats(library: Library): Map<string, string> {
  const rows = listStamps(library.index);
  return new Map(
    rows.filter(visibilityOf(library).shows).map(({ id, stamp }) => [id, `${EDITION} ${stamp}`]),
  );
}

async function withLedger<Result>(
  { home }: Library,
  work: (ledger: CopyLedger) => Promise<Result>,
): Promise<Result> {
  const lock = locks.get(home.state) ?? new Lock(join(home.state, 'mirror.lock'));
  locks.set(home.state, lock);
  const done = lock.hold(() => work(readLedger(home)));
  lock.closeInTurn();
  return done;
}

const locks = new Map<string, Lock>();

async function prepare(library: Library, folder: string): Promise<void> {
  assertLibrary(library);
  assertOutside(library, folder);
  await makeFolder(folder);
  if (!existsSync(join(folder, MARKER_PATH))) await writeDurably(join(folder, MARKER_PATH), markerText());
}
