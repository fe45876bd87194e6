import type { CommandId } from '#shared/commands';
import { COMMAND_IDS, COMMANDS } from '#shared/commands';
import { isKey } from '../ui/keys';
import { on } from './api';
import { isQuickAsk } from './layout';
import { openChatNow } from './open-chat';
/** `argument` is what was typed after a slash command, and otherwise empty. */
export type Actions = Record<CommandId, (argument: string, isTyped: boolean) => unknown>;

let actions: Actions | undefined;

/** The commands that this window has. */
export const WINDOW_COMMANDS = COMMAND_IDS.filter((id) => !isQuickAsk || COMMANDS[id].inQuickAsk);

export function canRun(id: CommandId): boolean {
  const { needsChat } = COMMANDS[id];
  const { view } = openChatNow();
  return view ? needsChat !== 'saved' || !view.isTemporary : !needsChat;
}

export async function runCommand(id: CommandId, argument?: string): Promise<void> {
  if (canRun(id)) await actions?.[id](argument ?? '', argument !== undefined);
}

/** Runs commands from the keyboard and the native menus, until the returned function is called. */
export function listenForCommands(given: Actions): () => void {
  actions = given;
  function onKeyDown(event: KeyboardEvent): void {
    const id = WINDOW_COMMANDS.find((each) => {
      const { shortcut } = COMMANDS[each];
      return shortcut && isKey(event, shortcut);
    });
    if (!id) return;
    event.preventDefault();
    void runCommand(id);
  }
  window.addEventListener('keydown', onKeyDown);
  const stopListening = on('command', runCommand);
  return () => {
    window.removeEventListener('keydown', onKeyDown);
    stopListening();
  };
}
