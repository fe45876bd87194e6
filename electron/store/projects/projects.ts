// A project is whatever has its name: a record, chats, a note, kept files or a private mark. So a library of the
// first release needs no rewriting, and a computer that still runs it sees the same projects.

import { basename } from 'node:path';
import { attempt } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { KeptFile } from '#shared/chat/schema';
import { isSameProject, projectKey } from '#shared/memory';
import type { ProjectDetails, ProjectRecord, ProjectRow } from '#shared/projects';
import { projectSpellings } from '../index/list';
import type { Library } from '../library/library';
import { mergeNote } from '../notes/merge-notes';
import { notesIn, projectNotePath } from '../notes/note-files';
import { markedProjects } from '../notes/private-projects';
import { changeRecord, projectRecords, readRecord } from '../notes/project-records';
import { allProjectFiles, type ProjectDocument, projectDocuments, projectFiles } from './project-files';

/** The most recently used first. */
export function listProjects(library: Library): ProjectRow[] {
  const { all, currentName } = projectRecords(library);
  const rows = new Map<string, ProjectRow>();
  function rowOf(spelling: string): ProjectRow {
    const name = currentName(spelling);
    const { archived = false, model, set_at } = all.get(projectKey(name)) ?? {};
    const updated = set_at?.name ?? '';
    const row = rows.get(projectKey(name)) ?? { name, private: false, chats: 0, archived, updated, model };
    rows.set(projectKey(name), row);
    return row;
  }
  for (const { name, chats, updated } of projectSpellings(library.index)) {
    const row = rowOf(name);
    row.chats += chats;
    if (updated > row.updated) row.updated = updated;
  }
  const [cannotTell, marked] = attempt(() => markedProjects(library));
  for (const name of marked?.values() ?? []) rowOf(name).private = true;
  for (const { name } of all.values()) rowOf(name);
  for (const { project } of attempt(() => allProjectFiles(library))[1] ?? []) rowOf(project);
  for (const path of notesIn(library, 'memory/projects')) rowOf(basename(path).slice(0, -'.md'.length));
  return [...rows]
    .filter(([key, { chats }]) => chats > 0 || !all.get(key)?.deleted)
    .map(([, row]) => (cannotTell ? { ...row, private: true } : row))
    .sort((a, b) => b.updated.localeCompare(a.updated) || a.name.localeCompare(b.name));
}

/** Under this name or a former one. */
export function findProject(library: Library, name: string): ProjectRow | undefined {
  const current = projectRecords(library).currentName(name);
  return listProjects(library).find((row) => isSameProject(row.name, current));
}

export function existingProject(library: Library, name: string): ProjectRow {
  const row = findProject(library, name);
  if (!row) throw coded('noSuchProject', { name });
  return row;
}

export function projectDetails(library: Library, name: string): ProjectDetails {
  const row = existingProject(library, name);
  const { instructions = '', folders = [] } = readRecord(library, row.name);
  return { ...row, instructions, folders, notePath: projectNotePath(library, row.name) };
}

export interface ProjectContext {
  instructions: string;
  files: KeptFile[];
  documents: ProjectDocument[];
}

/** What a project adds to each request of its chats. */
export function projectContext(library: Library, project: string): ProjectContext {
  const name = projectRecords(library).currentName(project);
  const { instructions = '' } = readRecord(library, name);
  return { instructions, files: projectFiles(library, name), documents: projectDocuments(library, name) };
}

export function changeProject(
  library: Library,
  project: string,
  values: Partial<ProjectRecord>,
): Promise<void> {
  return library.locked((library) => {
    const name = findProject(library, project)?.name ?? project;
    return changeRecord(library, name, { ...values, deleted: undefined });
  });
}

/** Saves an edit of `base`, and returns the text as saved: what others changed in the meantime stays too. */
export function saveInstructions(
  library: Library,
  project: string,
  base: string,
  text: string,
): Promise<string> {
  return library.locked(async (library) => {
    const name = findProject(library, project)?.name ?? project;
    const { instructions: current = '' } = readRecord(library, name);
    const instructions = current === base ? text : mergeNote('', text, current, base);
    await changeRecord(library, name, { instructions, deleted: undefined });
    return instructions;
  });
}
