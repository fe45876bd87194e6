// What imports found of a person's set-up waits outside the library, where no model, agent or sync reaches it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import { isSameProject, LASTING_NOTE } from '#shared/memory';
import type { OfferedItem, SetUpDecision, SetUpItem } from '#shared/projects';
import { listChats } from '../../store/index/list';
import type { Library, Locked } from '../../store/library/library';
import { appended } from '../../store/notes/merge-notes';
import { changeNote, projectNotePath } from '../../store/notes/note-files';
import { changeRecord, projectRecords, readRecord } from '../../store/notes/project-records';
import { addDocument } from '../../store/projects/project-files';
import { findProject } from '../../store/projects/projects';
import { createProject, moveChats, renameProject } from '../../store/projects/reorganise';
import { readJson, type Stamp, stampOf, writeDurably } from '../../system/files';
import { hashOf } from '../../system/hash';

const PREVIEW_CHARACTERS = 2000;
const SAMPLE_TITLES = 3;

interface Offers {
  waiting: SetUpItem[];
  /** The ids of those that were kept or dropped, which importing again does not offer. */
  decided: string[];
  /** By key, the date of the latest version that was found. */
  dates: Record<string, string>;
}

const pathOf = ({ home }: Library): string => join(home.state, 'set-up.json');
const idOf = ({ key, text }: SetUpItem): string => hashOf(key, text);

function readOffers(library: Library): Offers {
  return existsSync(pathOf(library)) ? readJson(pathOf(library)) : { waiting: [], decided: [], dates: {} };
}

async function writeOffers(library: Locked, offers: Offers): Promise<void> {
  await writeDurably(pathOf(library), JSON.stringify(offers));
  library.announce({ type: 'lists' });
}

/** Of the versions of one thing, only the latest is offered. */
export async function offerSetUp(library: Library, items: SetUpItem[]): Promise<void> {
  if (items.length === 0) return;
  await library.locked(async (library) => {
    const { waiting, decided, dates } = readOffers(library);
    const byKey = new Map(waiting.map((item) => [item.key, item]));
    for (const item of items) {
      const { key, date = '' } = item;
      if (date < (dates[key] ?? '')) continue;
      if (date) dates[key] = date;
      byKey.set(key, item);
    }
    const done = new Set(decided);
    await writeOffers(library, {
      waiting: [...byKey.values()].filter((item) => !done.has(idOf(item))),
      decided,
      dates,
    });
  });
}

let lastLook: { stamp: Stamp | null; isWaiting: boolean } = { stamp: null, isWaiting: false };

/** Asked at each change of the library, and the file may hold megabytes of documents. */
export function hasSetUp(library: Library): boolean {
  const stamp = stampOf(pathOf(library));
  if (stamp !== lastLook.stamp) lastLook = { stamp, isWaiting: readOffers(library).waiting.length > 0 };
  return lastLook.isWaiting;
}

/** A project comes with some of its chats' titles, by which one without a name can be recognised. */
export function listSetUp(library: Library): OfferedItem[] {
  const { currentName } = projectRecords(library);
  const { waiting } = readOffers(library);
  // What came in a zip of its own knows its project only by an id.
  const named = new Map(
    waiting.flatMap(({ kind, name, project }) => (kind === 'project' ? [[name, project]] : [])),
  );
  return waiting.map((item) => {
    const { kind, agent, text } = item;
    const project = item.project && currentName(named.get(item.project) ?? item.project);
    const chats = kind === 'project' ? listChats(library.index, { project, agent }, 0, SAMPLE_TITLES) : [];
    const shown =
      kind === 'document' && text.length > PREVIEW_CHARACTERS
        ? `${text.slice(0, PREVIEW_CHARACTERS)}…`
        : text;
    return { ...item, id: idOf(item), project, text: shown, titles: chats.map(({ title }) => title) };
  });
}

/** Only what is named is decided. What fails, and what follows it, goes on waiting. */
export async function decideSetUp(library: Library, decisions: SetUpDecision[]): Promise<void> {
  const waiting = new Map(readOffers(library).waiting.map((item) => [idOf(item), item]));
  const done = new Set<string>();
  try {
    for (const { id, keep, name } of decisions) {
      const item = waiting.get(id);
      if (item?.kind === 'project')
        await (keep ? keepProject(library, item, name) : dropProject(library, item));
      else if (item && keep) await library.locked((library) => keepText(library, item));
      done.add(id);
    }
  } finally {
    await library.locked((library) => {
      const offers = readOffers(library);
      const left = offers.waiting.filter((item) => !done.has(idOf(item)));
      return writeOffers(library, { ...offers, waiting: left, decided: uniq([...offers.decided, ...done]) });
    });
  }
}

async function keepProject(
  library: Library,
  { project = '', name: unnamed }: SetUpItem,
  wanted?: string,
): Promise<void> {
  const name = findProject(library, project)?.name ?? (await createProject(library, project));
  // Its chats and memories may come in zips of their own, earlier or later, which do not name it.
  const stray = unnamed && projectRecords(library).currentName(unnamed);
  if (stray && isSameProject(stray, unnamed) && !isSameProject(stray, name))
    await renameProject(library, await createProject(library, stray), name);
  if (wanted && wanted !== name) await renameProject(library, name, wanted);
}

/** Its chats stay, in no project. Those from other sources, in a project of the same name, are not touched. */
async function dropProject(library: Library, { project = '', agent }: SetUpItem): Promise<void> {
  const ids = listChats(library.index, { project, agent }, 0, -1).map(({ id }) => id);
  await moveChats(library, [{ ids, change: { project: '' } }]);
}

async function keepText(library: Locked, { kind, name = '', text, ...item }: SetUpItem): Promise<void> {
  const project = item.project && projectRecords(library).currentName(item.project);
  const withText = (before = ''): string =>
    before.includes(text) ? before : appended(before, `${before.trim() ? '\n' : ''}${text}`);
  if (project && kind === 'document') await addDocument(library, project, { name, text });
  else if (project && kind === 'instructions')
    await changeRecord(library, project, {
      instructions: withText(readRecord(library, project).instructions).trim(),
    });
  else await changeNote(library, project ? projectNotePath(library, project) : LASTING_NOTE, withText);
}
