// What Settings does to other agents. Everything names the launcher, so that it survives an upgrade.

import { existsSync, readFileSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { attempt } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import { CODING_AGENTS } from '#shared/chat/agents';
import type { Access, AgentsStatus, ConnectLine, SkilledAgent, SkillStatus } from '#shared/ipc/agents';
import { mcpServersJson } from '../../formats/agents/agent-format';
import { AGENTS } from '../../formats/agents/agent-list';
import type { Library } from '../../store/library/library';
import { writeDurably } from '../../system/files';
import { rm } from '../../system/held-files';
import type { Home } from '../../system/home';
import {
  installLauncher,
  launcherCommand,
  launcherPath,
  powerShellWord,
  shellWord,
} from '../../system/launcher';
import { addHook, type Hook, hasHook, removeHook } from '../capture/hook';
import { readCaptureSettings } from '../capture/settings';
import { rootOf } from '../capture/tools';
import { mirrorFolder } from './mirror/folder';
import { AUTHOR_LINE, saveSessionSkill } from './resolve-skill';

const IS_WINDOWS = process.platform === 'win32';

export function agentsStatus({ home }: Library): AgentsStatus {
  const [hookError, hasStartHook] = attempt(() => hasHook(home, startHook(home)));
  const [mirrorError, mirror] = attempt(() => mirrorFolder(home));
  return {
    skills: { 'claude-code': skillStatus(home, 'claude-code'), codex: skillStatus(home, 'codex') },
    hasStartHook: !!hasStartHook,
    hookProblem: hookError ? hookProblem(home, hookError) : undefined,
    mirror: mirror ?? undefined,
    mirrorProblem: mirrorError ? errorMessage(mirrorError) : undefined,
  };
}

export async function connectLines({ home }: Library, { readOnly, project }: Access): Promise<ConnectLine[]> {
  await installLauncher(home);
  const args = ['mcp', ...(readOnly ? ['--read-only'] : []), ...(project ? ['--project', project] : [])];
  const server = { ...launcherCommand(home, args), quoted };
  const lines = CODING_AGENTS.flatMap((agent) => {
    const way = AGENTS[agent].connect?.(server);
    return way ? { agent, ...way } : [];
  });
  return [
    ...lines,
    { agent: 'claude-desktop', file: 'Settings › Developer › Edit Config', line: mcpServersJson(server) },
  ];
}

/** Under the lock, as capture edits the same file. */
export function setStartHook(library: Library, isOn: boolean): Promise<void> {
  const { home } = library;
  return library.locked(async () => {
    try {
      if (isOn) await addHook(home, startHook(home));
      else await removeHook(home, startHook(home));
    } catch (error) {
      throw new Error(hookProblem(home, error));
    }
  });
}

export async function setSkill({ home }: Library, agent: SkilledAgent, isOn: boolean): Promise<void> {
  const { path, state } = skillStatus(home, agent);
  if (state === 'taken') throw coded('skillTaken', { path });
  if (isOn) {
    await installLauncher(home);
    await writeDurably(path, saveSessionSkill(summaryCommand(launcherPath(home))));
  } else {
    await rm(path, { force: true });
    // It fails, as it should, if the user has put something else there.
    await rmdir(dirname(path)).catch(() => {});
  }
}

function skillStatus(home: Home, agent: SkilledAgent): SkillStatus {
  const root = agent === 'codex' ? join(homedir(), '.agents') : claudeRoot(home);
  const path = join(root, 'skills', 'save-session', 'SKILL.md');
  if (!existsSync(path)) return { path, state: 'absent' };
  const [, text] = attempt(() => readFileSync(path, 'utf8'));
  return { path, state: text?.includes(AUTHOR_LINE) ? 'installed' : 'taken' };
}

const claudeRoot = (home: Home): string => rootOf(readCaptureSettings(home), 'claude-code');

const startHook = (home: Home): Hook => ({
  file: join(claudeRoot(home), 'settings.json'),
  event: 'SessionStart',
  args: ['brief', '--compact', '--hook'],
  prints: true,
  isClaudes: true,
});

const hookProblem = (home: Home, error: unknown): string => `${startHook(home).file}: ${errorMessage(error)}`;

/** An agent on Windows may have either shell. Neither needs `cmd.exe /c`, whose switch Git Bash takes for a path. */
function summaryCommand(launcher: string): string {
  const inBash = `${shellWord(launcher.replaceAll(sep, '/'))} capture summary`;
  if (!IS_WINDOWS) return inBash;
  return `${inBash}\n\nIn PowerShell, the command is:\n\n    & ${powerShellWord(launcher)} capture summary`;
}

/** PowerShell takes a program's name in quotes for mere text. */
const quoted = (...words: string[]): string =>
  words
    .map((word) => (!IS_WINDOWS ? shellWord(word) : word === 'cmd.exe' ? word : powerShellWord(word)))
    .join(' ');
