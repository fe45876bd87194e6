// Projects' records are beside their notes, under `memory/`, which the first release syncs and backs up too.

import { join } from 'node:path';
import { attempt, isEqual, pickBy } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import { choose, mergeChoices, timeAfter } from '#shared/chat/choices';
import { projectKey, projectSlug } from '#shared/memory';
import { PROJECT_CHOICES, type ProjectRecord, projectRecord } from '#shared/projects';
import { entriesOf, type StampedFile, stampOf, writeDurably } from '../../system/files';
import type { Library, Locked } from '../library/library';
import { readAlone } from '../library/notes';
import { removeUnchanged } from '../library/own-files';
import { mergeNote } from './merge-notes';

const FOLDER = 'memory/projects';

export const isProjectRecord = (path: string): boolean => /^memory\/projects\/[^./][^/]*\.json$/.test(path);

export interface ProjectRecords {
  /** Differs once any of them may have changed. */
  version: string;
  /** By `projectKey`, those that have moved or been deleted too. */
  all: Map<string, ProjectRecord>;
  /** A record is known by the name in it, so a conflict copy is one more of its files. */
  files: Map<string, StampedFile[]>;
  /** Why a file cannot be read, by the key that its name gives. */
  problems: Map<string, string>;
  /** What a project is called now, after any renaming or merging. */
  currentName(name: string): string;
}

const known = new WeakMap<Library, ProjectRecords>();

export function projectRecords(library: Library): ProjectRecords {
  const found = entriesOf(join(library.root, FOLDER))
    .map(({ name }) => `${FOLDER}/${name}`)
    .filter(isProjectRecord)
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .map((path) => ({ path, stamp: stampOf(join(library.root, path)) ?? '' }));
  const version = JSON.stringify(found);
  const last = known.get(library);
  if (last?.version === version && last.problems.size === 0) return last;

  const all = new Map<string, ProjectRecord>();
  const files = new Map<string, StampedFile[]>();
  const problems = new Map<string, string>();
  for (const file of found) {
    const [error, record] = attempt(() => parsed(readAlone(library, file.path)));
    const key = projectKey(record?.name ?? file.path.slice(FOLDER.length, -'.json'.length));
    if (!record) problems.set(key, `${file.path} cannot be read. ${errorMessage(error)}`);
    else {
      const other = all.get(key);
      all.set(key, other ? merged(other, record, { name: other.name }) : record);
      files.set(key, [...(files.get(key) ?? []), file]);
    }
  }
  const records = { version, all, files, problems, currentName: (name: string) => followMoves(all, name) };
  known.set(library, records);
  return records;
}

function followMoves(all: Map<string, ProjectRecord>, start: string): string {
  const way: string[] = [];
  for (let name = start; ; ) {
    const record = all.get(projectKey(name));
    if (!record?.moved_to) return record?.name ?? name;
    // Two computers may each have merged one project into the other. Both then choose the same.
    if (way.includes(record.name)) return way.slice(way.indexOf(record.name)).sort()[0] ?? name;
    way.push(record.name);
    name = record.moved_to;
  }
}

/** The record under this very name, empty if there is none. Throws if its file is damaged. */
export function readRecord(library: Library, name: string): ProjectRecord {
  const { all, problems } = projectRecords(library);
  const problem = problems.get(projectKey(name));
  if (problem) throw new Error(problem);
  return all.get(projectKey(name)) ?? { name };
}

/** Makes some choices. It writes the record if there was none, and folds its conflict copies into it. */
export async function changeRecord(
  library: Locked,
  name: string,
  values: Partial<ProjectRecord>,
): Promise<void> {
  const before = readRecord(library, name);
  const changes = pickBy(values, (value, field) => !isEqual(value, before[field]));
  const isNew = !projectRecords(library).all.has(projectKey(name));
  if (!isNew && Object.keys(changes).length === 0) return;
  const chosen = { ...(isNew && { name }), ...changes };
  await writeRecord(library, choose(PROJECT_CHOICES, before, chosen, new Date().toISOString()));
}

async function writeRecord(library: Locked, record: ProjectRecord): Promise<void> {
  const [file, ...copies] = projectRecords(library).files.get(projectKey(record.name)) ?? [];
  const path = file?.path ?? `${FOLDER}/${projectSlug(record.name)}.json`;
  await writeDurably(join(library.root, path), fileText(record), file?.stamp ?? null);
  await removeUnchanged(library, copies);
  library.announce({ type: 'lists' });
}

/** Whether a backup's version is of a project that has been deleted since. */
export function isDeletedSince(library: Library, text: string): boolean {
  const [, theirs] = attempt(() => parsed(text));
  return !!theirs && !theirs.deleted && !!projectRecords(library).all.get(projectKey(theirs.name))?.deleted;
}

/**
 * Merges in a backup's version, and says whether that added anything. A damaged file is kept aside, and a deleted
 * project is as it was in the backup.
 */
export function addToRecord(library: Library, path: string, text: string): Promise<boolean> {
  return library.locked(async (library) => {
    const theirs = parsed(text);
    if (isDeletedSince(library, text)) {
      await changeRecord(library, theirs.name, { ...theirs, deleted: undefined });
      return true;
    }
    const here = readAlone(library, path);
    const [, ours] = attempt(() => parsed(here));
    if (!ours) await writeDurably(join(library.root, `${path}.damaged`), here);
    const record = ours ? merged(ours, theirs) : theirs;
    if (ours && fileText(record) === fileText(ours)) return false;
    await writeDurably(join(library.root, path), fileText(record));
    return true;
  });
}

/** For sync. `base` is empty if the two have none in common. */
export function mergeRecordFiles(ours: string, theirs: string, base: string): string {
  const record = parsed(ours);
  return fileText(merged(record, parsed(theirs), attempt(() => parsed(base))[1] ?? { name: record.name }));
}

/** The later of each choice. Instructions that both changed since `base` are merged as a note is. */
function merged(one: ProjectRecord, other: ProjectRecord, base?: ProjectRecord): ProjectRecord {
  // In an order that is the same on every computer.
  const [a, b] = fileText(one) < fileText(other) ? [one, other] : [other, one];
  const record = mergeChoices(PROJECT_CHOICES, { ...b, ...a }, [a, b], {
    base,
    takesUntimed: (ours) => ours === undefined,
  });
  const [ours = '', theirs = '', old = ''] = [a, b, base].map((each) => each?.instructions);
  if (!base || new Set([ours, theirs, old]).size < 3) return record;
  const time = timeAfter('', [record.set_at?.instructions]);
  return choose(PROJECT_CHOICES, record, { instructions: mergeNote('', ours, theirs, old).trimEnd() }, time);
}

function parsed(text: string): ProjectRecord {
  const { data, error } = projectRecord.safeParse(JSON.parse(text));
  if (!data) throw coded('projectFieldWrong', { field: String(error.issues[0]?.path[0] ?? 'name') });
  return data;
}

const fileText = (record: ProjectRecord): string =>
  `${JSON.stringify(projectRecord.parse(record), null, 2)}\n`;
