import { COMMAND_IDS, COMMANDS, type CommandId } from './commands';

export interface SlashName {
  id: CommandId;
  name: string;
}

export interface SlashCall extends SlashName {
  argument: string;
  /** Why it cannot run as it was typed. */
  problem?: string;
}

const AS_A_PROMPT = 'To send this as an ordinary prompt, start it with a space.';

/** Other programs' names for what the window has a control for. They work, but are offered only once typed. */
const UNLISTED = ['list', 'load', 'del', 'his', 'exit', 'quit', 'add', 'drop', 'files'];

export const SLASH_NAMES: SlashName[] = COMMAND_IDS.flatMap((id) =>
  (COMMANDS[id].slash ?? []).map((name) => ({ id, name })),
).sort((a, b) => a.name.localeCompare(b.name, 'en'));

export const slashUsage = ({ id, name }: SlashName): string =>
  `/${name} ${COMMANDS[id].argument ?? ''}`.trim();

export const needsArgument = (id: CommandId): boolean => /^[^[]/.test(COMMANDS[id].argument ?? '');

/** Undefined for a prompt, which is anything that does not start with a command's whole name. */
export function parseSlash(text: string): SlashCall | undefined {
  const [, typed, rest = ''] = /^\/(\S+)(.*)$/s.exec(text) ?? [];
  const command = SLASH_NAMES.find(({ name }) => name === typed?.toLowerCase());
  if (!command) return undefined;
  const argument = unquoted(rest.trim());
  const call = { ...command, argument };
  if (argument && !COMMANDS[command.id].argument)
    return {
      ...call,
      problem: `/${call.name} takes nothing after it. ${AS_A_PROMPT}`,
    };
  if (argument.includes('\n')) return { ...call, problem: `/${call.name} takes one line. ${AS_A_PROMPT}` };
  if (!argument && needsArgument(command.id))
    return { ...call, problem: `Type it as ${slashUsage(command)}.` };
  return call;
}

/** Curly quotes too, which some keyboards put in unasked. */
function unquoted(text: string): string {
  return (/^["“„]([^"“”]*)["”“]$/.exec(text) ?? /^['‘]([^'‘’]*)['’]$/.exec(text))?.[1]?.trim() ?? text;
}

/** The names that continue what is typed. A whole name comes first, because they are sorted. */
export function slashCompletions(text: string): SlashName[] {
  if (!/^\/\S*$/.test(text)) return [];
  const typed = text.slice(1).toLowerCase();
  return SLASH_NAMES.filter(({ name }) =>
    UNLISTED.includes(name) ? name === typed : name.startsWith(typed),
  );
}
