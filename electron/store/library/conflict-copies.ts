// When two computers change one file, a cloud folder keeps both, and adds something to the name of one.
import { hostname } from 'node:os';
import { join, posix } from 'node:path';
import { attempt, escapeRegExp, intersection, uniq } from 'es-toolkit';
import { dayOfNote, projectSlug } from '#shared/memory';
import { partsOf } from '#shared/note-parts';
import { entriesOf } from '../../system/files';
import { labelsInUse } from '../index/list';
import type { Library } from './library';
import { linesIn, readAlone } from './notes';

/** Dropbox and Nextcloud write "conflict" in the user's language. */
const CONFLICT = /conflict|conflit|konflikt|конфл|競合|冲突|衝突|충돌/.source;
/** Nobody types these: Dropbox's and Nextcloud's dated note; Google Drive; Syncthing; ownCloud; OneDrive on Linux. */
const CERTAIN = new RegExp(
  `(?: ?[(（][^(（]*(?:conflicted copy|(?:${CONFLICT}).*\\d{4}-\\d\\d-\\d\\d).*| ?\\[conflict(?: \\d+)?\\]|\\.sync-conflict-.*|_conflict-\\d.*|_conf\\(\\d+\\))$`,
  'i',
);
const COMPUTER = `(?:DESKTOP|LAPTOP|PC|WIN)-[A-Z\\d-]+|(?:[A-Z].*[ -])?(?:MacBook|iMac|Mac[ -](?:mini|Studio|Pro)).*|${escapeRegExp(hostname().split('.')[0] ?? '')}(?:-.*)?`;
/** iCloud and Google Drive add a number, and OneDrive the computer's name. A person may do either too. */
const LIKELY = new RegExp(`(?: \\d{1,3}| ?\\(\\d+\\)| ?[(（][^(（]*(?i:${CONFLICT}).*|-(?:${COMPUTER}))$`);
const SEPARATOR = /[ ([（._-]/g;

/**
 * The path of the file under `memory/` that this one is a conflict copy of, or else its own. `text` is for
 * one that is not on disk.
 */
export function originalOf(library: Library, path: string, text?: string): string {
  const { dir, name, ext } = posix.parse(path);
  const isProjectNote = dir === 'memory/projects';
  const named = (stem: string): string => `${dir}/${stem}${ext}`;
  // Backscroll names a project's note by its slug, whatever that looks like.
  if (isProjectNote && name === projectSlug(name)) return path;

  const stem = name.replace(CERTAIN, '');
  const isLikely = LIKELY.test(stem);
  if (!isLikely && stem === name) return path;
  const projects = isProjectNote ? labelsInUse(library.index).projects : [];
  if (projects.some((each) => projectSlug(each.name) === projectSlug(name))) return path;
  if (!isLikely) return named(stem || name);

  const textAt = (each: string): string => attempt(() => readAlone(library, each))[1] ?? '';
  const own = text ?? textAt(path);
  // Only Backscroll writes rows, and a model's entries in a log.
  const isOriginal = (other: string): boolean =>
    ext === '.jsonl' ||
    (!!dayOfNote(other) && partsOf(own).some(({ entry }) => entry)) ||
    areVersions(own, textAt(other));
  const cut = [...stem.matchAll(SEPARATOR)].find(
    ({ index }) => LIKELY.exec(stem.slice(index))?.index === 0 && isOriginal(named(stem.slice(0, index))),
  );
  return named(stem.slice(0, cut?.index));
}

/** Whether half of the shorter's lines are in the other. Headings come from templates, and do not count. */
function areVersions(one: string, other: string): boolean {
  const factsIn = (text: string): string[] =>
    uniq(linesIn(text).filter((line) => !line.startsWith('#') && /[\p{L}\p{N}]/u.test(line)));
  const [ours, theirs] = [factsIn(one), factsIn(other)];
  return intersection(ours, theirs).length >= Math.max(1, Math.min(ours.length, theirs.length) / 2);
}

/** Whether a copy may yet be a note that the user made. */
export function mayBeUsers(copy: string): boolean {
  const { dir, name, ext } = posix.parse(copy);
  // Erasing a chat must reach its entries in a log.
  return ext === '.md' && dir !== 'memory/daily' && !CERTAIN.test(name);
}

/** In order. The file itself need not exist. */
export function conflictCopiesOf(library: Library, path: string): string[] {
  return namedAfter(library, path).filter((other) => originalOf(library, other) === path);
}

/** The files beside this one that add anything to its name, in order. */
export function namedAfter({ root }: Library, path: string): string[] {
  const { dir, base, name, ext } = posix.parse(path);
  return entriesOf(join(root, dir))
    .filter(
      (each) => each.isFile() && each.name !== base && each.name.startsWith(name) && each.name.endsWith(ext),
    )
    .map((each) => `${dir}/${each.name}`)
    .sort();
}
