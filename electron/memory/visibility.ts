import { projectSlug } from '#shared/memory';
import type { Library } from '../library/library';
import { privateProjects, unmarkedSummaries } from './privacy';
import { projectsVersion } from './private-projects';

export interface Marks {
  id?: string;
  private?: boolean | number;
  project?: string | null;
}

/** What another agent, or a model's search, may be shown. */
export interface Visibility {
  /** For a search's filter. */
  privateProjects: string[];
  shows(item: Marks): boolean;
}

const known = new WeakMap<
  Library,
  { version: string; names: string[]; slugs: Set<string>; ids: Set<string> }
>();

/** Nothing private and, given a project, nothing outside it. Throws if what is private cannot be known. */
export function visibilityOf(library: Library, only?: string): Visibility {
  // Working the names out reads every chat's row, which would cost more than a search does.
  const version = `${library.index.version()} ${projectsVersion(library)}`;
  let hidden = known.get(library);
  if (hidden?.version !== version) {
    const names = privateProjects(library);
    hidden = {
      version,
      names,
      slugs: new Set(names.map(projectSlug)),
      ids: new Set(unmarkedSummaries(library)),
    };
    known.set(library, hidden);
  }
  const { names, slugs, ids } = hidden;
  const wanted = only && projectSlug(only);
  return {
    privateProjects: names,
    shows(item) {
      const slug = item.project && projectSlug(item.project);
      const isPrivate = item.private || ids.has(item.id ?? '') || (slug && slugs.has(slug));
      return !isPrivate && (!wanted || slug === wanted);
    },
  };
}

/** The project that a call is about. A server that is confined to one refuses any other. */
export function projectWithin(confinedTo?: string, asked?: string): string | undefined {
  if (confinedTo && asked && projectSlug(asked) !== projectSlug(confinedTo))
    throw new Error(`This server shows only the project "${confinedTo}".`);
  return confinedTo || asked || undefined;
}
