import { once } from 'es-toolkit';
import { builtInTools } from '../chat/tools/built-ins';
import type { Server } from '../chat/tools/mcp/server';
import { ToolServers } from '../chat/tools/mcp/servers';
import { Toolbox } from '../chat/tools/toolbox';
import { findHome } from '../system/home';
import { broadcast } from './ipc';
import type { Keychain } from './keychain';
import { systemFetch } from './providers';
import type { Services } from './services';
import { openStore } from './settings-store';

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
