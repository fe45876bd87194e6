import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { errorMessage } from '#shared/base/errors';
import { KEEP_LEVELS } from '#shared/chat/actions';
import { CODING_AGENTS } from '#shared/chat/agents';
import { findHome, hasMirror } from '../../system/home';
import { openLibrary } from './open-library';
import { warn } from './output';

/** These change no chat, so they never write to the mirror. */
const READING = [
  'backscroll',
  'list',
  'activity',
  'search',
  'recall',
  'meaning',
  'show',
  'trash',
  'brief',
  'promote',
  'status',
  'export',
  'backup',
  'notify',
  'mcp',
];

/** An empty name, as from a variable that is not set, must not mean every project. */
function projectName(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("Give a project's name.");
  return text.trim();
}

export function command(parent: Command, name: string, description: string): Command {
  return parent.command(name).description(description).option('--json', 'print the result as JSON');
}

export function addProjectCommands(program: Command): void {
  const project = program.command('project').description('list and rename projects');
  command(project, 'list', 'list projects, the most recently used first').action(async (options) =>
    (await import('./projects')).listCommand(options),
  );
  command(project, 'rename', 'rename a project, or merge it into one that has the new name')
    .argument('<old>')
    .argument('<new>')
    .action(async (old, name, options) => (await import('./projects')).renameCommand(old, name, options));

  // These may bring something under a project's former name.
  program.hook('postAction', async (_program, ran) => {
    if (['import', 'restore', 'summary'].includes(ran.name()))
      await (await import('./projects')).settleCommand();
  });
}

export const keepOption = (): Option =>
  new Option(
    '--keep <level>',
    "how much of a coding agent's work to save: details are diffs and output",
  ).choices(KEEP_LEVELS);

export function addAgentCommands(program: Command): void {
  command(program, 'brief', 'print what another agent should know at its start')
    .option('--compact', 'in 6,000 characters instead of 24,000')
    .option(
      '--project <name>',
      'only sessions, signals and events of this project, with its note',
      projectName,
    )
    .addOption(new Option('--hook').hideHelp())
    .action(async (options) => (await import('./agents')).briefCommand(options));

  program
    .command('mcp')
    .description('serve the library to another agent, over standard input and output')
    .option('--read-only', 'leave out save_session')
    .option('--project <name>', 'show only this project', projectName)
    .action(async (options) => (await import('./mcp')).mcpCommand(options));

  command(program, 'mirror', 'keep Markdown copies of chats in a folder, for agents that can only read files')
    .argument('[folder]', 'with none, brings the copies up to date')
    .option('--off', 'stop, and remove the copies')
    .action(async (folder, options) => (await import('./agents')).mirrorCommand(folder, options));

  program.hook('postAction', async (_program, ran) => {
    if (READING.includes(ran.name()) || !hasMirror(findHome())) return;
    try {
      await (await import('../../features/agents/mirror/update')).updateMirror(await openLibrary());
    } catch (error) {
      warn(errorMessage(error));
      process.exitCode = 1;
    }
  });
}

export function addSyncCommands(program: Command): void {
  const others = ['remote', 'automatic', 'erase', 'allow'];
  command(program, 'sync', 'merge the library with your own private git remote')
    .option('--remote <address>', 'use this remote from now on')
    .addOption(new Option('--automatic <state>', 'whether the window syncs by itself').choices(['on', 'off']))
    .option('--erase <id...>', 'erase these secrets that the last sync stopped at, or "all"')
    .option('--allow <id...>', 'let these through, or "all"')
    .addOption(
      new Option('--status', 'show the remote and the last result, without syncing').conflicts(others),
    )
    .addOption(new Option('--off', 'forget the remote, keeping every chat').conflicts([...others, 'status']))
    .action(async (options) => (await import('./sync')).syncCommand(options));
}

export function addCaptureCommands(program: Command): void {
  const capture = program.command('capture').description('save the sessions of coding agents as they happen');

  const tool = new Argument('<tool>').choices(CODING_AGENTS);

  command(
    capture,
    'status',
    'show the tools on this machine, their project folders and what was saved',
  ).action(async (options) => (await import('./capture')).statusCommand(options));
  command(capture, 'enable', 'turn capture on for a tool, and save the sessions that it has')
    .addArgument(tool)
    .addOption(keepOption())
    .option('--leave-out <folder...>', 'never save sessions in these project folders')
    .option('--include <folder...>', 'stop leaving these out')
    .action(async (name, options) => (await import('./capture')).enableCommand(name, options));
  command(capture, 'disable', 'turn capture off for a tool, keeping its chats')
    .addArgument(tool)
    .action(async (name, options) => (await import('./capture')).disableCommand(name, options));
  command(
    capture,
    'trim',
    "erase whatever a tool's chats hold above its level, which is words while it is off",
  )
    .addArgument(tool)
    .action(async (name, options) => (await import('./capture')).trimCommand(name, options));
  command(capture, 'run', 'save what is new, once').action(async (options) =>
    (await import('./capture')).runCommand(options),
  );
  command(capture, 'summary', 'save a summary of a session, given as Markdown or JSON on standard input')
    .option('--title <title>', 'otherwise its first line')
    .option('--project <name>')
    .option('--agent <name>', 'who wrote it, such as codex')
    .action(async (options) => (await import('./capture-summary')).summaryCommand(options));

  capture
    .command('notify [tool] [notice]', { hidden: true })
    .action(async (name = 'claude-code', notice) =>
      (await import('./capture-hook')).notifyCommand(name, notice),
    );
  capture
    .command('settle <session> <tool>', { hidden: true })
    .action(async (session, name) => (await import('./capture-hook')).settleCommand(session, name));
}
