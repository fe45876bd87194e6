import { coded } from '#shared/base/errors';
import type { Library } from '../../store/library/library';
import { projectRecords } from '../../store/notes/project-records';
import { removeDocument, setProjectFile } from '../../store/projects/project-files';
import {
  changeProject,
  findProject,
  listProjects,
  projectContext,
  projectDetails,
  saveInstructions,
} from '../../store/projects/projects';
import {
  createProject,
  deleteProject,
  renameProject,
  renameTag,
  type Undo,
} from '../../store/projects/reorganise';
import { randomId } from '../../system/hash';
import { decideSetUp, hasSetUp, listSetUp } from './set-up';

const REMEMBERED = 20;
const undoable = new Map<string, Undo>();

/** Returns the ticket that takes the change back. */
async function ticketFor(change: Promise<Undo>): Promise<string> {
  const ticket = randomId();
  undoable.set(ticket, await change);
  for (const old of [...undoable.keys()].slice(0, -REMEMBERED)) undoable.delete(old);
  return ticket;
}

/** Projects, as the writer thread offers them. */
export const projectFunctions = {
  listProjects,
  findProject,
  projectDetails,
  projectContext,
  createProject,
  changeProject,
  saveInstructions,
  setProjectFile,
  setFolder: async (library: Library, project: string, folder: string, feeds: boolean) =>
    (await import('./folders')).setFolder(library, project, folder, feeds),
  hasSetUp,
  listSetUp,
  decideSetUp,
  removeDocument: (library: Library, project: string, id: string) =>
    library.locked((library) => removeDocument(library, projectRecords(library).currentName(project), id)),
  renameProject: (library: Library, old: string, name: string) =>
    ticketFor(renameProject(library, old, name)),
  deleteProject: (library: Library, name: string) => ticketFor(deleteProject(library, name)),
  renameTag: (library: Library, old: string, name: string) => ticketFor(renameTag(library, old, name)),
  async undoReorganising(_library: Library, ticket: string): Promise<void> {
    const undo = undoable.get(ticket);
    if (!undo) throw coded('nothingTo', { verb: 'undo' });
    undoable.delete(ticket);
    await undo();
  },
};
