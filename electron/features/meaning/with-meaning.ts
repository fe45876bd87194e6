// Joins search by meaning to search by words. While it is off, this is all of it that is loaded.

import { existsSync } from 'node:fs';
import { attempt } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import { describeCoverage } from '#shared/meaning';
import type { SearchHit } from '#shared/search';
import { meantBy } from '../../search/query';
import { related } from '../../search/search';
import type { Library } from '../../store/library/library';
import type { Likeness } from '../../store/meaning/likeness';
import { readJson } from '../../system/files';
import type { Home } from '../../system/home';
import { settingsPath } from '../../system/home';
import type { Meaning } from './meaning';

const RELATED = 6;

/** Undefined until the user has answered the offer. */
export function meaningChoice(home: Home): boolean | undefined {
  const path = settingsPath(home, 'meaning');
  return existsSync(path) ? attempt(() => readJson(path))[1]?.enabled === true : undefined;
}

async function enabledMeaning(library: Library): Promise<Meaning | undefined> {
  const meaning = meaningChoice(library.home) ? (await import('./meaning')).meaningOf(library) : undefined;
  return meaning?.isEnabled ? meaning : undefined;
}

export interface ByMeaning {
  likeness?: Likeness;
  /** For the user: that the model failed, so that only words were searched. */
  problem?: string;
}

/** What a search for this query takes to use meaning too. */
export async function meaningFor(library: Library, query: string): Promise<ByMeaning> {
  const meaning = await enabledMeaning(library);
  const text = meaning && meantBy(query);
  if (!text) return {};
  return meaning.likenessTo(text).then(
    (likeness) => ({ likeness }),
    (error) => ({ problem: `Only words were searched. ${errorMessage(error)}` }),
  );
}

/** For a command or an agent, which cannot see the progress: what a search by meaning may have missed. */
export async function meaningCaveat(
  library: Library,
  { likeness, problem }: ByMeaning,
): Promise<string | undefined> {
  if (!likeness || likeness.isComplete) return problem;
  const status = (await enabledMeaning(library))?.status();
  return status && status.embedded < status.total ? describeCoverage(status) : undefined;
}

/** By meaning once the chat has been embedded, and until then by the words of its title. */
export async function relatedChats(library: Library, id: string, title: string): Promise<SearchHit[]> {
  const likeness = (await enabledMeaning(library))?.likenessToChat(id);
  return related(library.index, id, title, RELATED, likeness);
}
