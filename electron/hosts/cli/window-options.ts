import { type Command, Option } from 'commander';

/** What a launch asks of the window. */
export interface WindowFlags {
  chat?: string;
  session?: string;
  project?: string;
  model?: string;
  memory?: boolean;
  quickAsk?: boolean;
  background?: boolean;
  /** A `backscroll://` address. A launch that has one has no other flag. */
  link?: string;
}

/** Declared once for the `backscroll` command and for the app's own executable. */
export function withWindowOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--chat <title>', 'open the chat with this title, or start it').conflicts('session'),
    )
    .option('--session <id>', 'open the chat with this id')
    .option('--project <name>', 'start a chat in this project')
    .option('-m, --model <model>', 'answer with this model, or with a .gguf file')
    .option('--no-memory', 'neither load nor write memory in this chat')
    .option('--quick-ask', 'open the small quick-ask window')
    .option('--background', 'start in the tray, with no window');
}
