import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createChat } from '../../store/library/save';
import { chatFrom, historyOf, scratchLibrary } from '../../store/test-support';
import { randomId } from '../../system/hash';

export const NOW = new Date('2027-03-01T00:30');

/** A scratch library, with ways to add a chat and to write and read a file under `memory/`. */
export async function memoryLibrary() {
  const scratch = await scratchLibrary();
  return {
    ...scratch,
    note: (name, content) => scratch.write(`library/memory/${name}`, content),
    read: (name) => readFileSync(join(scratch.library.root, 'memory', name), 'utf8'),
    async chat(fields = {}) {
      const id = randomId();
      const chat = chatFrom({ title: 'Herbs', history: historyOf('Basil?', 'Full sun.') });
      await createChat(scratch.library, { ...chat, id, ...fields });
      return id;
    },
  };
}
