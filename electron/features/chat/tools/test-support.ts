import { mapValues } from 'es-toolkit';
import { onTestFinished } from 'vitest';
import { settings as schema } from '#shared/settings';
import { addLogEntries } from '../../../store/privacy/daily-log';
import { ToolServers } from '../tool-servers/servers';
import { builtInTools } from './built-ins';
import { Toolbox } from './toolbox';
import { toolFunctions } from './worker-functions';

/** The real tools over a library, with settings and secrets in memory. */
export function toolsOver(library) {
  const settings = {
    current: schema.parse({ computerId: 'here' }),
    change: (changes) => Object.assign(settings.current, changes),
  };
  const secrets = new Map();
  const keychain = {
    get: (name) => secrets.get(name),
    set: (name, secret) => secrets.set(name, secret),
    remove: (name) => secrets.delete(name),
    state: (name) => (secrets.has(name) ? 'encrypted' : 'none'),
  };
  const servers = new ToolServers(settings, keychain, fetch, () => {});
  onTestFinished(() => servers.close());
  const functions = mapValues({ ...toolFunctions, addLogEntries }, (each) => each.bind(null, library));
  return { settings, secrets, servers, toolbox: new Toolbox(settings, builtInTools(functions), servers) };
}

/** Has a mock answer any prompt with these calls, and their results with "Done." */
export function callsTools(mock, ...calls) {
  const hasResults = ({ messages }) => messages.at(-1).role === 'tool';
  const toolCalls = calls.map(([name, input]) => ({
    name,
    arguments: typeof input === 'string' ? input : JSON.stringify(input),
  }));
  mock.clearFixtures();
  mock.on({ predicate: hasResults }, { content: 'Done.' });
  mock.on({ predicate: () => true }, { toolCalls, finishReason: 'stop' });
}

export const resultsIn = ({ messages }) => messages.filter(({ role }) => role === 'tool');
