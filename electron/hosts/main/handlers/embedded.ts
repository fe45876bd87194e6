import { dialog } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { embeddedCalls } from '#shared/ipc/embedded';
import type { Services } from '../services/services';

export function embeddedHandlers({ localModels, mainWindow }: Services): Handlers<typeof embeddedCalls> {
  return {
    'embedded.status': () => localModels.status(),
    'embedded.download': ({ id }) => localModels.download(id),
    'embedded.cancel': () => localModels.cancel(),
    'embedded.remove': ({ id }) => localModels.remove(id),
    async 'embedded.chooseFile'() {
      const { filePaths } = await dialog.showOpenDialog(mainWindow.show(), {
        title: 'Choose a model',
        filters: [{ name: 'GGUF models', extensions: ['gguf'] }],
        properties: ['openFile'],
      });
      if (filePaths[0]) await localModels.addFile(filePaths[0]);
    },
  };
}
