import { Argument, type Command } from 'commander';
import { CODING_AGENTS } from '#shared/chat/agents';

export function addCaptureCommands(program: Command): void {
  const capture = program.command('capture').description('save the sessions of coding agents as they happen');
  const command = (name: string, description: string): Command =>
    capture.command(name).description(description).option('--json', 'print the result as JSON');
  const tool = new Argument('<tool>').choices(CODING_AGENTS);

  command('status', 'show the tools on this machine, their project folders and what was saved').action(
    async (options) => (await import('./capture')).statusCommand(options),
  );
  command('enable', 'turn capture on for a tool, and save the sessions that it has')
    .addArgument(tool)
    .option('--leave-out <folder...>', 'never save sessions in these project folders')
    .option('--include <folder...>', 'stop leaving these out')
    .action(async (name, options) => (await import('./capture')).enableCommand(name, options));
  command('disable', 'turn capture off for a tool, keeping its chats')
    .addArgument(tool)
    .action(async (name, options) => (await import('./capture')).disableCommand(name, options));
  command('run', 'save what is new, once').action(async (options) =>
    (await import('./capture')).runCommand(options),
  );
  command('summary', 'save a summary of a session, given as Markdown or JSON on standard input')
    .option('--title <title>', 'otherwise its first line')
    .option('--project <name>')
    .option('--agent <name>', 'who wrote it, such as codex')
    .action(async (options) => (await import('./capture-summary')).summaryCommand(options));

  capture
    .command('notify', { hidden: true })
    .action(async () => (await import('./capture-hook')).notifyCommand());
  capture
    .command('settle <transcript>', { hidden: true })
    .action(async (path) => (await import('./capture-hook')).settleCommand(path));
}
