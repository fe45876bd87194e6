import { pick } from 'es-toolkit';
import { plural } from '#shared/base/text';
import type { ProjectRow } from '#shared/projects';
import { existingProject, listProjects } from '../../store/projects/projects';
import { renameProject, settleProjects } from '../../store/projects/reorganise';
import { findHome } from '../../system/home';
import { openLibraryAt } from '../library';
import { openLibrary } from './open-library';
import { type Printing, printResult } from './output';

function printProjects(options: Printing, rows: ProjectRow[]): void {
  const lineOf = (row: ProjectRow): string =>
    [row.name, plural(row.chats, 'chat'), row.private && 'private', row.archived && 'archived']
      .filter(Boolean)
      .join('  ');
  printResult(
    options,
    rows.map((row) => pick(row, ['name', 'private', 'chats'])),
    () => rows.map(lineOf).join('\n'),
  );
}

/** What fails is still under its former name, and is tried again the next time. */
export async function settleCommand(): Promise<void> {
  await settleProjects(await openLibraryAt(findHome())).catch(() => {});
}

export async function listCommand(options: Printing): Promise<void> {
  printProjects(options, listProjects(await openLibrary()));
}

export async function renameCommand(old: string, name: string, options: Printing): Promise<void> {
  const library = await openLibrary();
  await renameProject(library, old, name);
  printProjects(options, [existingProject(library, name)]);
}
