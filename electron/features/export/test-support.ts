import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { saveAttachment } from '../../store/library/attachments';
import { createChat } from '../../store/library/save';
import { chatFrom, scratchLibrary } from '../../store/test-support';
import { randomId } from '../../system/hash';
import { importPaths } from '../import/import-paths';
import { exportChats } from './export-chats';

/** Every file under a folder, as text, by its path. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((path) => [relative(folder, path).replaceAll(sep, '/'), readFileSync(path, 'utf8')]),
  );
}

export async function exportingLibrary() {
  const scratch = await scratchLibrary();
  const { library, folder } = scratch;
  return {
    ...scratch,
    out: join(folder, 'out'),
    /** Stores a chat file. An attachment's `bytes` are stored with it. */
    async have(file) {
      const id = randomId();
      for (const attachment of file.history.flatMap(({ attachments = [] }) => attachments)) {
        if (attachment.bytes)
          attachment.file = await saveAttachment(library, id, attachment.name, Buffer.from(attachment.bytes));
        delete attachment.bytes;
      }
      const chat = chatFrom({ id, agent: 'backscroll', ...file });
      await createChat(library, chat);
      return chat;
    },
    exporting: (format, ids, options) =>
      exportChats(library, { ids, format, out: join(folder, 'out') }, options),
    importPath: async (path, options) => (await importPaths(library, [path], options)).report,
  };
}
