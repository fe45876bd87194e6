// When two computers change one file, a cloud folder keeps both, and adds something to the name of one.
import { hostname } from 'node:os';
import { join, posix } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import { dayOfNote, LASTING_NOTE, projectSlug } from '#shared/memory';
import type { Library } from '../library/library';
import { labelsInUse } from '../search/list';
import { entriesOf, stampOf } from '../system/files';

/** Dropbox and Nextcloud write "conflict" in the user's language. */
const CONFLICT = /conflict|conflit|konflikt|конфл|競合|冲突|衝突|충돌/.source;
/** Dropbox, Nextcloud and Google Drive; Syncthing; ownCloud; OneDrive's client for Linux. */
const CERTAIN = new RegExp(
  `(?: ?[([（][^([（]*(?:${CONFLICT}).*|\\.sync-conflict-.*|_conflict-\\d.*|_conf\\(\\d+\\))$`,
  'i',
);
/** iCloud and Google Drive add a number, and OneDrive the computer's name. A person may do either too. */
const LIKELY = new RegExp(
  `(?: \\d{1,3}| ?\\(\\d+\\)|-(?:[A-Z][A-Z\\d-]+|(?:[A-Z].*|i)?Mac.*|${escapeRegExp(hostname().split('.')[0] ?? '')}(?:-.*)?))$`,
);
const SEPARATOR = /[ ([（._-]/g;

/** The path of the file under `memory/` that this one is a conflict copy of, or else its own. */
export function originalOf(library: Library, path: string): string {
  const { dir, name, ext } = posix.parse(path);
  const isProjectNote = dir === 'memory/projects';
  const isInUse = (project: string): boolean =>
    labelsInUse(library.index).projects.some((each) => projectSlug(each.name) === projectSlug(project));
  const named = (stem: string): string => `${dir}/${stem}${ext}`;
  const isKnown = (stem: string): boolean =>
    named(stem) === LASTING_NOTE ||
    !!dayOfNote(named(stem)) ||
    !!stampOf(join(library.root, named(stem))) ||
    (isProjectNote ? isInUse(stem) : ext === '.jsonl');
  // Backscroll names a project's note by its slug, whatever that looks like.
  if (isProjectNote && name === projectSlug(name)) return path;

  const stem = name.replace(CERTAIN, '');
  const isLikely = LIKELY.test(stem);
  if (isProjectNote && (isLikely || stem !== name) && isInUse(name)) return path;
  if (!isLikely) return named(stem || name);
  const isAdded = (at: number): boolean => LIKELY.exec(stem.slice(at))?.index === 0;
  const cut = [...stem.matchAll(SEPARATOR)].find(
    ({ index }) => isAdded(index) && isKnown(stem.slice(0, index)),
  );
  return named(stem.slice(0, cut?.index));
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
