import { z } from 'zod';
import { type KeptFile, keptFile } from '#shared/chat/schema';
import { projectSlug } from '#shared/memory';
import type { Library } from '../../../store/library/library';
import { appendRow, readRows } from '../../../store/notes/note-files';

/** It only gains lines, so two machines' copies merge as their union. */
const LOG = 'memory/project-files.jsonl';

const change = keptFile.extend({ time: z.string(), project: z.string(), kept: z.boolean() });

export function projectFiles(library: Library, project: string): KeptFile[] {
  const changes = readRows(library, LOG)
    .flatMap((row) => change.safeParse(row).data ?? [])
    .filter((each) => projectSlug(each.project) === projectSlug(project))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const latest = new Map(changes.map((each) => [each.path, each]));
  return [...latest.values()].filter(({ kept }) => kept).map(({ path, key }) => ({ path, key }));
}

export function setProjectFile(
  library: Library,
  project: string,
  file: KeptFile,
  kept: boolean,
): Promise<void> {
  const row = { time: new Date().toISOString(), project, path: file.path, key: file.key, kept };
  return library.locked((library) => appendRow(library, LOG, row));
}
