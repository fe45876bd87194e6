// Which projects are private. Only a line that says so makes one public: losing lines never does.

import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, difference, uniq, uniqBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { isRecord } from '#shared/base/json';
import { isSameProject, PRIVATE_PROJECTS, projectSlug } from '#shared/memory';
import { stampOf } from '../../system/files';
import { hashOf } from '../../system/hash';
import { labelsInUse } from '../index/list';
import { namedAfter } from '../library/conflict-copies';
import type { Library, Locked } from '../library/library';
import { libraryIdOf } from '../library/lineage';
import { linesIn, readAlone } from '../library/notes';
import { appended } from './merge-notes';
import { changeNote } from './note-files';

/** What iCloud leaves in place of a file that it has not downloaded. */
const PLACEHOLDER = 'memory/.private-projects.jsonl.icloud';

interface PrivacyLine {
  line: string;
  project: string;
  isPrivate: boolean;
  time: number;
  /** The times of the private marks that its author had seen. A line without it ends every earlier one. */
  ends?: number[];
}

/** Their names, by slug. Throws if they cannot be known. */
export function markedProjects(library: Library): Map<string, string> {
  return new Map(marksIn(changesIn(library)).map(({ project }) => [projectSlug(project), project]));
}

/** Differs once the list may have changed. */
export function projectsVersion(library: Library): string {
  return String(filesOf(library).map((path) => stampOf(join(library.root, path))));
}

/** Takes all of a project's names, as the first release needs a line for each slug. */
export async function markProject(library: Locked, names: string[], isPrivate: boolean): Promise<void> {
  const changes = changesIn(library);
  // The first release goes by time alone, so this is later than every change that was seen.
  const ts = new Date(changes.reduce((latest, { time }) => Math.max(latest, time + 1), Date.now()));
  const seen = marksIn(changes).filter((mark) => names.some((name) => isSameProject(name, mark.project)));
  const lines = uniqBy([...names, ...seen.map(({ project }) => project)], projectSlug).map((project) => {
    const own = seen.filter((mark) => isOfProject(mark, project));
    const ends = isPrivate ? undefined : own.map(({ time }) => new Date(time));
    return { line: JSON.stringify({ ts, project, private: isPrivate, ends }) };
  });
  await writeLines(library, [...changes, ...lines]);
  changesIn(library);
}

/** Puts back the lines that the list has lost, so that other computers and backups have them too. */
export async function mendPrivateProjects(library: Library): Promise<void> {
  // A damaged list is reported by whatever needs it.
  const [, changes] = attempt(() => changesIn(library));
  const own = changes ? linesIn(readAlone(library, PRIVATE_PROJECTS)) : [];
  // A line with no time is a guess, or somebody's own, and is left for the user's next change to settle.
  if (changes?.some(({ line, time }) => time > 0 && !own.includes(line)))
    await library.locked((library) => writeLines(library, changesIn(library)));
}

async function writeLines(library: Locked, changes: Pick<PrivacyLine, 'line'>[]): Promise<void> {
  const lines = uniq(changes.map(({ line }) => line));
  await changeNote(library, PRIVATE_PROJECTS, (text) =>
    difference(lines, linesIn(text)).reduce(appended, text),
  );
}

/** The private marks that no change to public has ended, the oldest first. */
function marksIn(changes: PrivacyLine[]): PrivacyLine[] {
  const isEnded = (mark: PrivacyLine): boolean =>
    changes.some(
      (other) =>
        !other.isPrivate &&
        isOfProject(other, mark.project) &&
        (other.ends?.includes(mark.time) ?? other.time > mark.time),
    );
  return changes.filter((each) => each.isPrivate && !isEnded(each)).sort((a, b) => a.time - b.time);
}

const isOfProject = (change: PrivacyLine, project: string): boolean =>
  projectSlug(change.project) === projectSlug(project);

/** Any file whose name starts like the list's counts, since missing a copy would cost more than a wrong guess. */
const filesOf = (library: Library): string[] => [PRIVATE_PROJECTS, ...namedAfter(library, PRIVATE_PROJECTS)];

/** Those in the library, and those that this computer has seen there before. It remembers any that are new. */
function changesIn(library: Library): PrivacyLine[] {
  const { root, home, index } = library;
  const paths = filesOf(library);
  const listed = paths.flatMap((path) =>
    linesIn(readAlone(library, path)).map((line, position) => {
      const change = changeFrom(line);
      // Skipping it could make a private project public.
      if (!change) throw coded('privateListDamaged', { position: position + 1, path });
      return change;
    }),
  );

  const record = join(home.state, 'private-projects', `${hashOf(libraryIdOf(root) ?? root)}.jsonl`);
  const remembered = existsSync(record) ? linesIn(readFileSync(record, 'utf8')) : [];
  const fresh = difference(uniq(listed.map(({ line }) => line)), remembered);
  // A full disk must not stop a read. The next one tries again.
  if (fresh.length > 0)
    attempt(() => {
      mkdirSync(dirname(record), { recursive: true });
      appendFileSync(record, `\n${fresh.join('\n')}\n`, { flush: true });
    });
  // A line that was corrected by hand is not a lost one.
  const isListed = ({ project, time }: PrivacyLine): boolean =>
    listed.some((each) => each.time === time && each.project === project);
  const lost = remembered.flatMap((line) => changeFrom(line) ?? []).filter((change) => !isListed(change));
  const changes = [...listed, ...lost];
  if (changes.length > 0 || ![...paths, PLACEHOLDER].some((path) => existsSync(join(root, path))))
    return changes;

  // The list was emptied before this computer had read it, so any project may have been on it.
  const { projects } = labelsInUse(index);
  return projects.flatMap(({ name }) => changeFrom(JSON.stringify({ project: name, private: true })) ?? []);
}

function changeFrom(line: string): PrivacyLine | undefined {
  const [, row] = attempt((): unknown => JSON.parse(line));
  if (!isRecord(row) || typeof row.project !== 'string') return undefined;
  const timeOf = (text: unknown): number => Date.parse(String(text)) || 0;
  const ends = Array.isArray(row.ends) ? row.ends.map(timeOf) : undefined;
  return { line, project: row.project, isPrivate: row.private !== false, time: timeOf(row.ts), ends };
}
