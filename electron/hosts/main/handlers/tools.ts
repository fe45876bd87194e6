import type { Handlers } from '#shared/ipc/call';
import type { toolCalls } from '#shared/ipc/tools';
import type { Services } from '../services/services';

export function toolHandlers({ toolServers }: Services): Handlers<typeof toolCalls> {
  return {
    'servers.list': () => toolServers.list(),
    'servers.save': ({ server, isNew }) => (isNew ? toolServers.add([server]) : toolServers.save(server)),
    'servers.paste': async ({ json }) =>
      toolServers.add((await import('../../../features/chat/tool-servers/pasted')).serversIn(json)),
    'servers.remove': ({ name }) => toolServers.remove(name),
    'servers.start': ({ name }) => toolServers.start(name),
    'servers.stop': ({ name }) => toolServers.stop(name),
    'servers.log': ({ name }) => toolServers.log(name),
  };
}
