import { type Command, Option } from 'commander';

export function addSyncCommands(program: Command): void {
  const others = ['remote', 'automatic', 'erase', 'allow'];
  program
    .command('sync')
    .description('merge the library with your own private git remote')
    .option('--json', 'print the result as JSON')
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
