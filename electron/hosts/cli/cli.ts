// Declares the commands. Each one's code is loaded only when it runs, which keeps them all quick to start.

import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { errorMessage } from '#shared/base/errors';
import { isAddress } from '#shared/chat/message-link';
import { FILE_FORMATS } from '#shared/export';
import { PLACES } from '#shared/memory';
import { version } from '../../../package.json';
import { parseMoment } from '../../store/index/filter';
import { findHome } from '../../system/home';
import { refreshLauncher } from '../../system/launcher';
import { isSqliteError } from '../../system/sqlite';
import { listCommand, searchCommand } from './browse';
import {
  addAgentCommands,
  addCaptureCommands,
  addProjectCommands,
  addSyncCommands,
  command,
  keepOption,
} from './command-groups';
import { discardIndex } from './open-library';
import { warn } from './output';
import { withWindowOptions } from './window-options';

const program = new Command('backscroll')
  .description('One home for every AI conversation. With no command, opens the window.')
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError('Run "backscroll --help" for the commands.');

function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

function withFilters(each: Command): Command {
  // With no command, the window's option of that name serves --list-chats too.
  if (each !== program) each.option('--project <name>', 'only chats in this project');
  return each
    .option('--agent <name>', 'only chats from this source, such as chatgpt')
    .option('--since <time>', 'only chats active since then, such as 7d or 2027-01-31', (text) =>
      parseMoment(text),
    )
    .option('--limit <count>', 'at most this many', wholeNumber);
}

withFilters(withWindowOptions(program).option('--list-chats', 'the same as the list command'))
  .addOption(new Option('--json').hideHelp())
  // For Chromium. An AppImage adds the first by itself where the system has no sandbox to give.
  .addOption(new Option('--no-sandbox').hideHelp())
  .addOption(new Option('--disable-gpu').hideHelp())
  .action(async (options) =>
    options.listChats ? listCommand(options) : (await import('./open-window')).openWindow(options),
  );
// The filters are there for --list-chats, and are explained under list.
for (const option of program.options) option.hidden ||= ['agent', 'since', 'limit'].includes(option.name());

command(program, 'import', 'import transcripts from files, folders or zips')
  .argument('<path...>', '"-" reads standard input')
  .addOption(keepOption())
  .option('--restore-deleted', 'also bring back chats that you had deleted')
  .option('--bring-back <keys>', 'what a restore left out: its keys, or chat, line, file, connection')
  .action(async (paths, options) => (await import('./import')).importCommand(paths, options));

command(program, 'export', 'write chats to a folder, without overwriting anything')
  .argument('[id...]', 'with none, every chat that is not private')
  .option('--include-private', 'with no id, private chats too')
  .option('--include-actions', 'what coding agents did, as well as what they said')
  .addOption(
    new Option('--format <format>', 'PDF is in the window').choices(FILE_FORMATS).default('markdown'),
  )
  .requiredOption('--out <folder>', 'created if need be')
  .action(async (ids, options) => (await import('./export')).exportCommand(ids, options));

command(program, 'backup', 'copy the library to one zip, which "import" restores')
  .requiredOption('--out <folder>', 'created if need be')
  .action(async (options) => (await import('./export')).backupCommand(options));

withFilters(command(program, 'list', 'list chats, the most recently active first')).action(listCommand);

withFilters(command(program, 'search', 'find chats by their titles and text, the best first'))
  .argument(
    '<query...>',
    'words, "a phrase", -word, or agent:, project:, tag:, role:, since:, before:, file:, ran:',
  )
  .option('--newest', 'the most recently active first')
  // A query may start with a minus.
  .allowUnknownOption()
  .action(searchCommand);

withFilters(
  command(
    program,
    'recall',
    'print the passages that answer a question, from all chats that are not private',
  ),
)
  .argument('<question...>')
  .option('--budget <tokens>', 'at most about this much text', wholeNumber)
  .action(async (words, options) => (await import('./meaning')).recallCommand(words, options));

command(program, 'meaning', 'search by meaning too, with a model that runs on this computer')
  .addArgument(new Argument('[action]').choices(['status', 'enable', 'disable']).default('status'))
  .action(async (action, options) => (await import('./meaning')).meaningCommand(action, options));

withFilters(command(program, 'activity', 'list what coding agents did, by day and project')).action(
  async (options) => (await import('./activity')).activityCommand(options),
);

command(program, 'show', 'print a chat')
  .argument('<id>', 'a chat id, or enough of its start to be unique')
  .action(async (id, options) => (await import('./chats')).showCommand(id, options));

command(program, 'delete', 'move chats to the Trash')
  .argument('<id...>')
  .action(async (ids, options) => (await import('./chats')).deleteCommand(ids, options));

withFilters(command(program, 'trash', 'list the Trash, the most recently deleted first')).action(
  async (options) => (await import('./chats')).trashCommand(options),
);

command(program, 'restore', 'bring chats back from the Trash')
  .argument('<id...>')
  .action(async (ids, options) => (await import('./chats')).restoreCommand(ids, options));

command(program, 'history', 'see or set how much of a chat the next prompt uses')
  .argument('<id>')
  .addArgument(new Argument('[action]').choices(['view', 'set', 'reset']).default('view'))
  .argument('[message]', 'for set: the first message to use, from 0; a negative one counts from the end')
  .action(async (id, action, position, options) =>
    (await import('./history')).historyCommand(id, action, position, options),
  );

const memory = program.command('memory').description('keep something from a chat');
command(memory, 'promote', 'preview adding a fact to memory, and with --apply add it')
  .argument('<id>', 'the chat that it comes from')
  .addOption(new Option('--to <place>', 'where it goes').choices(PLACES).makeOptionMandatory())
  .option('--project <name>', 'the chat’s own, unless given')
  .requiredOption('--summary <text>', 'the text to add')
  .option('--apply', 'write it, with a receipt')
  .action(async (id, options) => (await import('./promote')).promoteCommand(id, options));

for (const [name, description] of [
  ['undo', 'exclude the last active exchange from the next prompt'],
  ['redo', 'include the exchange that was excluded last'],
] as const) {
  command(program, name, description)
    .argument('<id>')
    .argument('[count]', 'how many exchanges')
    .action(async (id, count, options) => (await import('./history')).undoCommand(name, id, count, options));
}

addProjectCommands(program);
addCaptureCommands(program);
addAgentCommands(program);
addSyncCommands(program);
// Commander leaves this command out wherever there is a default action.
for (const each of [program, ...program.commands]) if (each.commands.length > 0) each.helpCommand(true);
program.hook('preAction', () => refreshLauncher(findHome()).catch((error) => warn(errorMessage(error))));

// A reader that has had enough, such as `head`, is not a failure.
process.stdout.on('error', () => process.exit());

async function run(): Promise<unknown> {
  const args = process.argv.slice(2);
  // The system opens a link by putting it in the command's place. Nothing that came with it is obeyed.
  const link = args.find((arg) => !arg.startsWith('-'));
  if (!link || !isAddress(link)) return program.parseAsync(args, { from: 'user' });
  const sandbox = !args.slice(0, args.indexOf(link)).includes('--no-sandbox');
  return (await import('./open-window')).openWindow({ link, sandbox });
}

run()
  .catch(async (error) => {
    if (!isSqliteError(error, 'damaged')) throw error;
    discardIndex();
    return run();
  })
  .catch((error) => {
    warn(errorMessage(error));
    process.exitCode = 1;
  });
