import { coded, errorMessage } from '#shared/base/errors';
import { isSameName, nameKey } from '#shared/base/text';
import { type ListedPrompt, LONGEST_NAME, type PromptChange, portableName } from '#shared/saved-prompts';
import { decodeText, entriesOf } from '../../system/files';
import type { Library, Locked } from '../library/library';
import { locationOf, readOwnFile, removeOwnFile, statIn, writeOwnFile } from '../library/own-files';

const FOLDER = 'prompts';
const LARGEST_MIB = 1;

/** By each prompt's name, its path in the library. */
function promptPaths(library: Library): Map<string, string> {
  const files = entriesOf(locationOf(library, FOLDER)).filter(
    (entry) => !entry.isDirectory() && /^[^.].*\.md$/i.test(entry.name),
  );
  return new Map(files.map(({ name }) => [name.slice(0, -'.md'.length), `${FOLDER}/${name}`]));
}

function readPrompt(library: Library, name: string, path: string): ListedPrompt {
  try {
    if ((statIn(library, path)?.size ?? 0) > LARGEST_MIB * 2 ** 20)
      throw coded('fileTooLarge', { limit: `${LARGEST_MIB} MiB` });
    const text = decodeText(readOwnFile(library, path)?.bytes ?? Buffer.alloc(0), { fatal: true });
    return { name, text: text.replaceAll('\r\n', '\n').trim() };
  } catch (error) {
    return { name, text: '', problem: `${path} cannot be read. ${errorMessage(error)}` };
  }
}

/** By name. One that cannot be read costs only itself. */
export function readSavedPrompts(library: Library): ListedPrompt[] {
  return [...promptPaths(library)]
    .map(([name, path]) => readPrompt(library, name, path))
    .sort((a, b) => nameKey(a.name).localeCompare(nameKey(b.name), 'en'));
}

/** Never writes over or removes a text that the user has not seen. */
export async function changeSavedPrompt(library: Locked, { before, after }: PromptChange): Promise<void> {
  const paths = promptPaths(library);
  const old = before && paths.get(before.name);
  if (old) {
    const { text, problem } = readPrompt(library, before.name, old);
    if (problem || text !== before.text) throw coded('savedPromptChanged', { name: before.name });
  }
  // Where letter case does not tell files apart, the new file would be the old one, and be removed with it.
  const isInPlace = old && after && isSameName(before.name, after.name);
  if (after) {
    if (!after.text.trim()) throw coded('savedPromptEmpty');
    if (Buffer.byteLength(after.text) >= LARGEST_MIB * 2 ** 20)
      throw coded('fileTooLarge', { limit: `${LARGEST_MIB} MiB` });
    if (!isInPlace) assertFree(after.name, [...paths.keys()]);
    const path = isInPlace ? old : `${FOLDER}/${after.name}.md`;
    await writeOwnFile(library, path, `${after.text.trim()}\n`, isInPlace ? undefined : null);
  }
  if (old && !isInPlace) await removeOwnFile(library, old);
  library.announce({ type: 'lists' });
}

function assertFree(name: string, taken: string[]): void {
  if (!name || portableName(name) !== name) throw coded('savedPromptName', { longest: LONGEST_NAME });
  if (taken.some((each) => isSameName(each, name))) throw coded('savedPromptTaken', { name });
}
