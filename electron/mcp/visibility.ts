import { join } from 'node:path';
import { projectSlug } from '#shared/memory';
import type { Library } from '../library/library';
import { privateProjects } from '../memory/privacy';
import { stampOf } from '../system/files';

export interface Marks {
  private?: boolean | number;
  project?: string | null;
}

/** What another agent may be shown. */
export interface Visibility {
  /** For a search's filter. */
  privateProjects: string[];
  shows(item: Marks): boolean;
}

const known = new WeakMap<Library, { version: string; names: string[]; slugs: Set<string> }>();

/** Nothing private and, given a project, nothing outside it. Throws if what is private cannot be known. */
export function visibilityOf(library: Library, only?: string): Visibility {
  // Working the names out reads every chat's row, which would cost more than a search does.
  const version = `${library.index.version()} ${stampOf(join(library.root, 'memory/private-projects.jsonl'))}`;
  let hidden = known.get(library);
  if (hidden?.version !== version) {
    const names = privateProjects(library);
    hidden = { version, names, slugs: new Set(names.map(projectSlug)) };
    known.set(library, hidden);
  }
  const { names, slugs } = hidden;
  const wanted = only && projectSlug(only);
  return {
    privateProjects: names,
    shows(item) {
      const slug = item.project && projectSlug(item.project);
      return !item.private && !(slug && slugs.has(slug)) && (!wanted || slug === wanted);
    },
  };
}

/** The project that a call is about. A server that is confined to one refuses any other. */
export function projectWithin(confinedTo?: string, asked?: string): string | undefined {
  if (confinedTo && asked && projectSlug(asked) !== projectSlug(confinedTo))
    throw new Error(`This server shows only the project "${confinedTo}".`);
  return confinedTo || asked || undefined;
}
