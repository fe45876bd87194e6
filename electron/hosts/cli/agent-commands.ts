import { type Command, InvalidArgumentError, Option } from 'commander';
import { errorMessage } from '#shared/base/errors';
import { findHome, hasMirror } from '../../system/home';
import { openLibrary } from './open-library';
import { warn } from './output';

/** These change no chat, so they never write to the mirror. */
const READING = [
  'backscroll',
  'list',
  'search',
  'show',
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

export function addAgentCommands(program: Command): void {
  program
    .command('brief')
    .description('print what another agent should know at its start')
    .option('--compact', 'in 6,000 characters instead of 24,000')
    .option(
      '--project <name>',
      'only sessions, signals and events of this project, with its note',
      projectName,
    )
    .option('--json', 'print the result as JSON')
    .addOption(new Option('--hook').hideHelp())
    .action(async (options) => (await import('./brief')).briefCommand(options));

  program
    .command('mcp')
    .description('serve the library to another agent, over standard input and output')
    .option('--read-only', 'leave out save_session')
    .option('--project <name>', 'show only this project', projectName)
    .action(async (options) => (await import('./mcp')).mcpCommand(options));

  program
    .command('mirror')
    .description('keep Markdown copies of chats in a folder, for agents that can only read files')
    .argument('[folder]', 'with none, brings the copies up to date')
    .option('--off', 'stop, and remove the copies')
    .option('--json', 'print the result as JSON')
    .action(async (folder, options) => (await import('./mirror')).mirrorCommand(folder, options));

  program.hook('postAction', async (_program, command) => {
    if (READING.includes(command.name()) || !hasMirror(findHome())) return;
    try {
      await (await import('../../features/agents/mirror/update')).updateMirror(await openLibrary());
    } catch (error) {
      warn(errorMessage(error));
      process.exitCode = 1;
    }
  });
}
