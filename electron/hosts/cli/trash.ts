import { onlyMatch } from '../../store/library/resolve-id';
import { deleteChats, restoreChats, trashedIds } from '../../store/trash/trash';
import { chatIdFor, openLibrary } from './open-library';
import { printResult } from './output';

export async function deleteCommand(prefixes: string[], options: { json?: boolean }): Promise<void> {
  const library = await openLibrary();
  const ids = prefixes.map((prefix) => chatIdFor(library, prefix));
  await deleteChats(library, ids);
  const short = ids.map((id) => id.slice(0, 8)).join(' ');
  printResult(options, { deleted: ids }, () => `Moved to the Trash. To undo: backscroll restore ${short}`);
}

export async function restoreCommand(prefixes: string[], options: { json?: boolean }): Promise<void> {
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
