import type { Handlers } from '#shared/ipc/call';
import type { projectCalls } from '#shared/ipc/projects';
import type { Services } from '../services/services';

export function projectHandlers({
  library: { writer },
  mainWindow,
}: Services): Handlers<typeof projectCalls> {
  return {
    'project.list': () => writer.listProjects(),
    'project.find': ({ project }) => writer.findProject(project),
    'project.details': ({ project }) => writer.projectDetails(project),
    'project.create': ({ project }) => writer.createProject(project),
    'project.archive': ({ project, archived }) => writer.changeProject(project, { archived }),
    'project.setModel': ({ project, model }) => writer.changeProject(project, { model }),
    'project.saveInstructions': ({ project, base, text }) => writer.saveInstructions(project, base, text),
    async 'project.addFolder'({ project }) {
      const folder = await mainWindow.chooseFolder('Choose a folder that you work in', 'Add');
      if (folder) await writer.setFolder(project, folder, true);
    },
    'project.removeFolder': ({ project, folder }) => writer.setFolder(project, folder, false),
    'project.removeDocument': ({ project, id }) => writer.removeDocument(project, id),
    'project.rename': ({ project, name }) => writer.renameProject(project, name),
    'project.delete': ({ project }) => writer.deleteProject(project),
    'tag.rename': ({ tag, name }) => writer.renameTag(tag, name),
    'setUp.isWaiting': () => writer.hasSetUp(),
    'setUp.list': () => writer.listSetUp(),
    'setUp.decide': (decisions) => writer.decideSetUp(decisions),
    'project.undo': ({ ticket }) => writer.undoReorganising(ticket),
  };
}
