// The apps that keep their history in files at a known place. Coding agents are found by capture.

import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import type { FoundApp } from '#shared/import-report';
import { entriesOf } from '../../system/files';

/** Only names are looked at: nothing is opened until the user asks. */
export function findApps(env = process.env, home = homedir(), platform = process.platform): FoundApp[] {
  const system = { win32: env.APPDATA, darwin: join(home, 'Library/Application Support') }[String(platform)];
  const settings = system ?? (env.XDG_CONFIG_HOME || join(home, '.config'));
  const data = env.XDG_DATA_HOME || join(home, '.local/share');
  const state = env.XDG_STATE_HOME || join(home, '.local/state');
  const atHome = (...paths: string[]): string[] => paths.map((path) => join(home, path));
  const apps = {
    jan: [join(system ?? data, 'Jan/data/threads'), ...atHome('jan/threads')],
    'lm-studio': atHome('.lmstudio/conversations', '.cache/lm-studio/conversations'),
    llm: [join(env.LLM_USER_PATH || join(settings, 'io.datasette.llm'), 'logs.db')],
    sillytavern: [home, system ?? data].map((root) => join(root, 'SillyTavern/data/default-user/chats')),
  };
  const otherTools = {
    yaicli: atHome('.yaicli/sessions', '.yaicli_history'),
    localgpt: [join(state, 'localgpt'), join(data, 'localgpt/workspace'), ...atHome('.localgpt')],
    dotaios: atHome('aios'),
  };
  return Object.entries({ ...apps, ...otherTools })
    .map(([agent, paths]) => ({ agent, paths: paths.filter(hasContent), isOther: agent in otherTools }))
    .filter(({ paths }) => paths.length > 0);
}

function hasContent(path: string): boolean {
  const [, size] = attempt(() =>
    statSync(path).isDirectory() ? entriesOf(path).length : statSync(path).size,
  );
  return Boolean(size);
}
