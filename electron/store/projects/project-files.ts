// What a project keeps in context: files and folders on a computer, and documents in the library.

import { omit } from 'es-toolkit';
import { z } from 'zod';
import { timeAfter } from '#shared/chat/choices';
import { type KeptFile, keptFile } from '#shared/chat/schema';
import { isSameProject, projectKey } from '#shared/memory';
import { hashOf } from '../../system/hash';
import type { Library, Locked } from '../library/library';
import { readAlone } from '../library/notes';
import { removeOwnFile, writeOwnFile } from '../library/own-files';
import { appendRow, readRows } from '../notes/note-files';
import { changeRecord, projectRecords, readRecord } from '../notes/project-records';

/** It only gains lines, so two machines' copies merge as their union. */
const LOG = 'memory/project-files.jsonl';

const change = keptFile.extend({ time: z.string(), project: z.string(), kept: z.boolean() });
type Change = z.infer<typeof change>;

const changesIn = (library: Library): Change[] =>
  readRows(library, LOG)
    .flatMap((row) => change.safeParse(row).data ?? [])
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

/** Those of every project. */
export function allProjectFiles(library: Library): Change[] {
  const latest = new Map(
    changesIn(library).map((each) => [`${projectKey(each.project)}/${each.path}`, each]),
  );
  return [...latest.values()].filter(({ kept }) => kept);
}

export function projectFiles(library: Library, project: string): KeptFile[] {
  return allProjectFiles(library)
    .filter((each) => isSameProject(each.project, project))
    .map(({ path, key }) => ({ path, key }));
}

export function keepInProject(
  library: Locked,
  project: string,
  file: KeptFile,
  kept: boolean,
): Promise<void> {
  const time = timeAfter(new Date().toISOString(), [changesIn(library).at(-1)?.time]);
  return appendRow(library, LOG, { time, project, path: file.path, key: file.key, kept });
}

export function setProjectFile(
  library: Library,
  project: string,
  file: KeptFile,
  kept: boolean,
): Promise<void> {
  return library.locked((library) =>
    keepInProject(library, projectRecords(library).currentName(project), file, kept),
  );
}

export interface ProjectDocument {
  id: string;
  name: string;
  /** Empty if its file is missing. */
  text: string;
}

const documentPath = (id: string): string => `memory/documents/${id}.txt`;

export function projectDocuments(library: Library, project: string): ProjectDocument[] {
  return Object.entries(readRecord(library, project).documents ?? {}).map(([id, name]) => ({
    id,
    name,
    text: readAlone(library, documentPath(id)),
  }));
}

export async function addDocument(
  library: Locked,
  project: string,
  { name, text, id = hashOf(name, text) }: Omit<ProjectDocument, 'id'> & { id?: string },
): Promise<void> {
  if (text) await writeOwnFile(library, documentPath(id), text);
  await changeRecord(library, project, {
    documents: { ...readRecord(library, project).documents, [id]: name },
  });
}

/** Its text goes with the last project that has it. */
export async function removeDocument(library: Locked, project: string, id: string): Promise<void> {
  const { documents = {} } = readRecord(library, project);
  if (!(id in documents)) return;
  await changeRecord(library, project, { documents: omit(documents, [id]) });
  if (![...projectRecords(library).all.values()].some((record) => record.documents?.[id]))
    await removeOwnFile(library, documentPath(id));
}
