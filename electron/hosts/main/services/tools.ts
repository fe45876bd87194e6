import { once } from 'es-toolkit';
import type { Server } from '../../../features/chat/tool-servers/server';
import { ToolServers } from '../../../features/chat/tool-servers/servers';
import { builtInTools } from '../../../features/chat/tools/built-ins';
import { Toolbox } from '../../../features/chat/tools/toolbox';
import { findHome } from '../../../system/home';
import { broadcast } from '../desktop/ipc';
import type { Keychain } from '../desktop/keychain';
import { openStore } from '../desktop/settings-store';
import { systemFetch } from './providers';
import type { Services } from './services';

export function createTools(
  { settings, library: { reader, writer } }: Pick<Services, 'settings' | 'library'>,
  keychain: Keychain,
): Pick<Services, 'toolbox' | 'toolServers'> {
  const listings = once(() => openStore<Record<string, Server['tools']>>(findHome(), 'server-tools'));
  const toolServers = new ToolServers(
    settings,
    keychain,
    systemFetch,
    (servers) => broadcast('servers.changed', servers),
    {
      get: (server) => listings().get(server),
      set: (server, tools) => listings().set(server, tools),
      delete: (server) => listings().delete(server),
    },
  );
  const builtIns = builtInTools({
    addLogEntries: writer.addLogEntries,
    mayWriteMemory: reader.mayWriteMemory,
    searchPastChats: reader.searchPastChats,
    readPastChat: reader.readPastChat,
  });
  return { toolServers, toolbox: new Toolbox(settings, builtIns, toolServers) };
}
