import { agentLabel } from '#shared/chat/agents';
import { dayOf } from '#shared/chat/excerpts';
import { activePath } from '#shared/chat/tree';
import { withActionsInText } from '../../formats/writers/actions';
import { encodeChat } from '../../store/chats/codec';
import { onlyMatch } from '../../store/index/list';
import { readChat } from '../../store/library/save';
import { deleteChats, restoreChats, trashedIds } from '../../store/trash/trash';
import { listTrash } from '../../store/trash/trash-index';
import type { BrowseOptions } from './browse';
import { chatIdFor, openLibrary } from './open-library';
import type { Printing } from './output';
import { printResult, rowLine, warn } from './output';

export async function showCommand(prefix: string, options: Printing): Promise<void> {
  const library = await openLibrary();
  const chat = await readChat(library, chatIdFor(library, prefix));
  printResult(options, encodeChat(chat), () =>
    [
      `${chat.title}\n${chat.id}  ${dayOf(chat.date)}  ${agentLabel(chat.agent)}`,
      ...activePath(chat)
        .map(withActionsInText)
        .map(({ role, content, error }, position) => `[${position}] ${role}\n${content || (error ?? '')}`),
    ].join('\n\n'),
  );
}

export async function deleteCommand(prefixes: string[], options: Printing): Promise<void> {
  const library = await openLibrary();
  const ids = prefixes.map((prefix) => chatIdFor(library, prefix));
  await deleteChats(library, ids);
  const short = ids.map((id) => id.slice(0, 8)).join(' ');
  printResult(options, { deleted: ids }, () => `Moved to the Trash. To undo: backscroll restore ${short}`);
}

export async function trashCommand(options: BrowseOptions): Promise<void> {
  const rows = listTrash(await openLibrary(), options, options.limit);
  printResult(options, rows, () => rows.map(rowLine).join('\n'));
  if (rows.length === 0 && !options.json) warn('No chats.');
}

export async function restoreCommand(prefixes: string[], options: Printing): Promise<void> {
  const library = await openLibrary();
  const trashed = trashedIds(library);
  const ids = prefixes.map((prefix) =>
    onlyMatch(
      prefix,
      trashed.filter((id) => id.startsWith(prefix.toLowerCase())),
      'the Trash',
    ),
  );
  await restoreChats(library, ids);
  printResult(options, { restored: ids }, () => 'Restored.');
}
