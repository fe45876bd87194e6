import { dialog, shell } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { providerCalls } from '#shared/ipc/providers';
import { listModels } from '../../../models/models';
import type { Services } from '../services/services';

export function providerHandlers({
  providers,
  models,
  spendLog,
  localModels,
  mainWindow,
  toolServers,
}: Services): Handlers<typeof providerCalls> {
  return {
    'providers.list': () => providers.list(),
    'providers.save': ({ provider, key }) => providers.save(provider, key),
    'providers.keepKey': ({ id, isKept }) => providers.keepKey(id, isKept),
    'providers.remove': ({ id }) => providers.remove(id),
    'providers.test': ({ provider, key }) => listModels(providers.connectTo(provider, key)),
    'providers.models': ({ id }) => models.list(id),
    'providers.describe': (choice) => models.describe(choice),
    'providers.spend': () => spendLog.spend(),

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
    'servers.list': () => toolServers.list(),
    'servers.save': ({ server, isNew }) => (isNew ? toolServers.add([server]) : toolServers.save(server)),
    'servers.paste': async ({ json }) =>
      toolServers.add((await import('../../../features/chat/tool-servers/pasted')).serversIn(json)),
    'servers.remove': ({ name }) => toolServers.remove(name),
    'servers.start': ({ name }) => toolServers.start(name),
    'servers.stop': ({ name }) => toolServers.stop(name),
    'servers.signIn': ({ name }) => toolServers.signIn(name, (page) => void shell.openExternal(page)),
    'servers.signOut': ({ name }) => toolServers.signOut(name),
    'servers.log': ({ name }) => toolServers.log(name),
  };
}
