import { join } from 'node:path';
import { buildContext } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { importPaths } from '../../features/import/import-paths';
import { scratchLibrary } from '../../store/test-support';

/** The texts that the next prompt would take along. */
export function sent(chat) {
  const { send } = buildContext(outlineOf(chat));
  return chat.messages.filter(({ id }) => send.includes(id)).map(({ content }) => content);
}

/** A scratch library that can also import a folder of files, given by their paths. */
export async function folderLibrary() {
  const scratch = await scratchLibrary();
  async function importFolder(name, files) {
    for (const [path, content] of Object.entries(files)) scratch.write(join(name, path), content);
    return (await importPaths(scratch.library, [join(scratch.folder, name)])).report;
  }
  return { ...scratch, importFolder };
}
