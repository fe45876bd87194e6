import { builtInTools } from '../chat/tools/built-ins';
import { ToolServers } from '../chat/tools/mcp/servers';
import { Toolbox } from '../chat/tools/toolbox';
import { broadcast } from './ipc';
import type { Keychain } from './keychain';
import { systemFetch } from './providers';
import type { Services } from './services';

export function createTools(
  { settings, library: { reader, writer } }: Pick<Services, 'settings' | 'library'>,
  keychain: Keychain,
): Pick<Services, 'toolbox' | 'toolServers'> {
  const toolServers = new ToolServers(settings, keychain, systemFetch, (servers) =>
    broadcast('servers.changed', servers),
  );
  const builtIns = builtInTools({
    addLogEntries: writer.addLogEntries,
    mayWriteMemory: reader.mayWriteMemory,
    searchPastChats: reader.searchPastChats,
    readPastChat: reader.readPastChat,
  });
  return { toolServers, toolbox: new Toolbox(settings, builtIns, toolServers) };
}
