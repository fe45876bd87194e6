// Renaming, merging and deleting projects. Whatever was private is marked so at its new place before it moves.

import { attempt, difference, differenceBy, isEqual, union } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { isSameName } from '#shared/base/text';
import type { Chat, KeptFile } from '#shared/chat/schema';
import { applyEdit } from '#shared/chat-edit';
import type { ChatRow } from '#shared/chat-view';
import type { Organised, OrganiseStep } from '#shared/ipc/organise';
import { isSameProject, projectSlug } from '#shared/memory';
import type { ProjectRecord } from '#shared/projects';
import { listChats, projectSpellings } from '../index/list';
import type { Library, Locked } from '../library/library';
import { indexNote } from '../library/notes';
import { organiseChats } from '../library/organise';
import { removeOwnFile } from '../library/own-files';
import { changeEach } from '../library/save';
import { mergeNote } from '../notes/merge-notes';
import { changeNote, projectNotePath, readNote } from '../notes/note-files';
import { markedProjects, markProject } from '../notes/private-projects';
import { changeRecord, projectRecords, readRecord } from '../notes/project-records';
import { namesOf, passMarksOn, setProjectPrivate } from '../privacy/mark-private';
import { marksOf, privacyOf } from '../privacy/privacy';
import {
  addDocument,
  keepInProject,
  type ProjectDocument,
  projectDocuments,
  projectFiles,
  removeDocument,
} from './project-files';
import { existingProject, findProject } from './projects';

export type Undo = () => Promise<unknown>;

const LONGEST_NAME = 100;
/** A file's name may have 255 bytes, and a conflict copy's adds to it. */
const LONGEST_SLUG_BYTES = 200;

/** All that a project has besides its chats. */
interface Belongings {
  instructions: string;
  note: string;
  model: ProjectRecord['model'];
  folders: string[];
  files: KeptFile[];
  documents: ProjectDocument[];
}

const NOTHING: Belongings = {
  instructions: '',
  note: '',
  model: undefined,
  folders: [],
  files: [],
  documents: [],
};

function belongingsOf(library: Library, name: string): Belongings {
  const { instructions = '', model, folders = [] } = readRecord(library, name);
  const note = readNote(library, projectNotePath(library, name));
  const [files, documents] = [projectFiles(library, name), projectDocuments(library, name)];
  return { instructions, note, model, folders, files, documents };
}

/** Makes the change from `from` to `to` in a project, sparing whatever else it has. */
async function shift(library: Locked, name: string, from: Belongings, to: Belongings): Promise<void> {
  const textAfter = (now: string, old: string, wanted: string): string =>
    now === old ? wanted : old === wanted ? now : mergeNote('', now, wanted, old);
  const now = readRecord(library, name);
  const folders = union(difference(now.folders ?? [], difference(from.folders, to.folders)), to.folders);
  await changeRecord(library, name, {
    instructions: textAfter(now.instructions ?? '', from.instructions, to.instructions) || undefined,
    model: isEqual(now.model, from.model) ? to.model : now.model,
    folders: folders.length > 0 ? folders : undefined,
  });
  const path = projectNotePath(library, name);
  await changeNote(library, path, (note) => textAfter(note, from.note, to.note));
  if (from.note && !readNote(library, path)) {
    await removeOwnFile(library, path);
    library.index.transaction(() => indexNote(library, path));
  }
  for (const [one, other, isKept] of [
    [to, from, true],
    [from, to, false],
  ] as const) {
    for (const file of differenceBy(one.files, other.files, ({ path }) => path))
      await keepInProject(library, name, file, isKept);
    for (const document of differenceBy(one.documents, other.documents, ({ id }) => id))
      await (isKept ? addDocument(library, name, document) : removeDocument(library, name, document.id));
  }
}

const chatsIn = (library: Library, project: string): ChatRow[] =>
  listChats(library.index, { project }, 0, -1);

const idsIn = (library: Library, project: string): string[] => chatsIn(library, project).map(({ id }) => id);

/** A former name is not. */
const isInUse = (library: Library, name: string): boolean =>
  isSameProject(findProject(library, name)?.name, name);

const isPrivate = (library: Library, project: string): boolean => privacyOf(library).covers({ project });

/** Writes a private project's mark under each of its names that lacks it, which is all that the first release reads. */
async function spreadMark(library: Library, project: string): Promise<void> {
  const unmarked = (): string[] => {
    const marked = markedProjects(library);
    if (!isPrivate(library, project)) return [];
    return namesOf(library, project).filter((name) => !marked.has(projectSlug(name)));
  };
  if (unmarked().length > 0) await library.locked((library) => markProject(library, unmarked(), true));
}

/**
 * Takes whatever is under a former name to the project as it is called now. It does the work of a rename, finishes
 * one that was cut short, and gathers what arrives later: from the Trash, a backup or another computer.
 */
export async function settleProjects(library: Library): Promise<void> {
  const { all, currentName } = projectRecords(library);
  const failures: unknown[] = [];
  for (const { name, moved_to } of all.values())
    if (moved_to && !isSameProject(name, currentName(name)))
      await settle(library, name).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

async function settle(library: Library, former: string): Promise<void> {
  const target = (): string => projectRecords(library).currentName(former);
  await spreadMark(library, former);
  if (!isEqual(belongingsOf(library, former), NOTHING))
    await library.locked(async (library) => {
      if (isSameProject(former, target())) return;
      const left = belongingsOf(library, former);
      await shift(library, target(), NOTHING, left);
      await shift(library, former, left, NOTHING);
    });
  const ids = idsIn(library, former);
  if (ids.length > 0) assertDone(await organiseChats(library, [{ ids, change: { project: target() } }]));
}

export function assertDone({ failures }: Organised): void {
  if (failures.length > 0) throw coded('chatsNotMoved', { reason: failures[0] });
}

function checkedName(typed: string): string {
  const name = typed.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (!name) throw coded('projectUnnamed');
  if (name.length > LONGEST_NAME || Buffer.byteLength(projectSlug(name)) > LONGEST_SLUG_BYTES)
    throw coded('projectNameTooLong');
  return name;
}

/** Returns the name of the project that has this name already, or of a new one. A former name is free again. */
export async function createProject(library: Library, typed: string): Promise<string> {
  const name = checkedName(typed);
  const existing = findProject(library, name);
  if (existing && isSameProject(existing.name, name)) return existing.name;
  if (existing) await settle(library, name);
  const fresh = { name, moved_to: undefined, deleted: undefined, archived: undefined };
  await library.locked(async (library) => {
    // Still earlier names led through this one, and must go on leading to their own project.
    for (const earlier of projectRecords(library).all.values())
      if (existing && isSameProject(earlier.moved_to, name))
        await changeRecord(library, earlier.name, { moved_to: existing.name });
    await changeRecord(library, name, fresh);
  });
  return name;
}

/** To the name of another project, it merges the two. The result is private if either was. */
export async function renameProject(library: Library, old: string, typed: string): Promise<Undo> {
  const { name: from, archived } = existingProject(library, old);
  const wanted = checkedName(typed);
  /** Not if it has since been deleted or become part of yet another, or a new project has its old name. */
  const assertUndoable = (): void => {
    if (!isInUse(library, wanted)) throw coded('noSuchProject', { name: wanted });
    if (!isSameProject(from, wanted) && isInUse(library, from))
      throw coded('projectNameTaken', { name: from });
  };
  const renameBack = async (): Promise<Undo> => {
    assertUndoable();
    return renameProject(library, wanted, from);
  };
  if (isSameProject(from, wanted)) {
    await library.locked((library) => changeRecord(library, from, { name: wanted }));
    await spreadMark(library, wanted);
    await settle(library, from);
    return renameBack;
  }

  const isMerge = isInUse(library, wanted);
  const [wasPrivate, wasTargetPrivate] = [isPrivate(library, from), isPrivate(library, wanted)];
  const ids = idsIn(library, from);
  const [own, before] = [belongingsOf(library, from), belongingsOf(library, wanted)];
  const to = await createProject(library, wanted);
  await library.locked(async (library) => {
    if (!isMerge && archived) await changeRecord(library, to, { archived });
    await changeRecord(library, from, { moved_to: to });
  });
  await settle(library, from);
  await passMarksOn(library);
  if (!isMerge) return renameBack;

  const after = belongingsOf(library, to);
  const members = chatsIn(library, to);
  return async () => {
    assertUndoable();
    // What has been written in it since, or has gone to the Trash, counts on its being private.
    const isAsLeft = isEqual([members, after], [chatsIn(library, to), belongingsOf(library, to)]);
    await library.locked(async (library) => {
      await changeRecord(library, from, { moved_to: undefined });
      await shift(library, from, NOTHING, own);
    });
    const stayed = new Set(idsIn(library, to));
    assertDone(
      await organiseChats(library, [{ ids: ids.filter((id) => stayed.has(id)), change: { project: from } }]),
    );
    // Last, so that a chat has its instructions wherever this is cut short.
    await library.locked((library) => shift(library, to, after, before));
    if (isAsLeft && wasPrivate !== wasTargetPrivate)
      await setProjectPrivate(library, wasPrivate ? to : from, false);
  };
}

/**
 * Its chats stay, in no project. A private mark stays too, with the working folders that it guards: for chats in
 * the Trash or on another computer, and for sessions yet to be captured.
 */
export async function deleteProject(library: Library, project: string): Promise<Undo> {
  const { name } = existingProject(library, project);
  const own = { ...belongingsOf(library, name), ...(isPrivate(library, name) && { folders: [] }) };
  const moved = await moveChats(library, [{ ids: idsIn(library, name), change: { project: '' } }]);
  assertDone(moved);
  await library.locked(async (library) => {
    await shift(library, name, own, NOTHING);
    await changeRecord(library, name, { deleted: true });
  });
  return async () => {
    await library.locked(async (library) => {
      await changeRecord(library, name, { deleted: undefined });
      await shift(library, name, NOTHING, own);
    });
    await moveChats(library, moved.undo);
  };
}

/** `organiseChats`, but a chat that leaves a private project for one that is not takes a private mark along. */
export async function moveChats(library: Library, steps: OrganiseStep[]): Promise<Organised> {
  // Where the list is damaged, any project may be on it.
  const mayBePrivate = (project?: string | null): boolean =>
    !!project && attempt(() => isPrivate(library, project))[1] !== false;
  const undo: OrganiseStep[] = [];
  const failures: string[] = [];
  const take = async (step: OrganiseStep): Promise<void> => {
    const done = await organiseChats(library, [step]);
    undo.unshift(...done.undo.map((each) => ({ ...each, isUndo: true })));
    failures.push(...done.failures);
  };
  for (const step of steps) {
    const { ids, change, isUndo } = step;
    if (isUndo || !('project' in change) || attempt(() => isPrivate(library, change.project))[1])
      await take(step);
    else {
      const names = projectSpellings(library.index).map(({ name }) => name);
      const guarded = new Set(names.filter(mayBePrivate));
      const leaving = ids.filter((id) => guarded.has(marksOf(library, id)?.project ?? ''));
      await take({ ids: leaving, change: { mark: 'private', on: true } });
      const unmarked = leaving.filter((id) => !marksOf(library, id)?.private);
      await take({ ids: difference(ids, unmarked), change });
    }
  }
  return { undo, failures };
}

/** To the name of another tag, it merges the two. */
export async function renameTag(library: Library, old: string, name: string): Promise<Undo> {
  const now = (): string => new Date().toISOString();
  const retag = async (ids: string[], tagsOf: (chat: Chat) => string[]): Promise<void> => {
    const apply = (chat?: Chat): Chat | undefined =>
      chat && applyEdit(chat, { type: 'set', fields: { tags: tagsOf(chat) } }, now());
    const failures: unknown[] = [];
    for await (const outcome of changeEach(library, ids, apply))
      if (outcome.status === 'rejected') failures.push(outcome.reason);
    if (failures.length > 0) throw failures[0];
  };
  const isConcerned = (tag: string): boolean => isSameName(tag, old) || isSameName(tag, name);
  const others = ({ tags = [] }: Chat): string[] => tags.filter((tag) => !isConcerned(tag));
  const had = new Map<string, string[]>();
  const ids = listChats(library.index, { tag: old }, 0, -1).map(({ id }) => id);
  await retag(ids, (chat) => {
    had.set(chat.id, chat.tags?.filter(isConcerned) ?? []);
    return [...others(chat), name];
  });
  return () => retag(ids, (chat) => [...others(chat), ...(had.get(chat.id) ?? [])]);
}
