import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileChangedError, writeDurably } from '../system/files';
import type { Home } from '../system/home';

export const FORMAT = 1;

/** Its existence records that a library was made, so that a missing one is never replaced by an empty one. */
function locationFile(home: Home): string {
  return join(home.config, 'library-location.json');
}

/** The library's folder. Only the very first use creates it. */
export async function locateLibrary(home: Home): Promise<string> {
  if (!existsSync(locationFile(home))) {
    await createOnce(join(home.defaultLibrary, 'library.json'), { format: FORMAT });
    await createOnce(locationFile(home), {});
  }
  const { path }: { path?: string } = JSON.parse(readFileSync(locationFile(home), 'utf8'));
  return path ?? home.defaultLibrary;
}

export function assertLibrary(root: string): void {
  if (existsSync(join(root, 'library.json'))) return;
  throw new Error(
    `The library at ${root} is missing. Reconnect its drive or put the folder back, with its library.json.`,
  );
}

async function createOnce(path: string, content: object): Promise<void> {
  try {
    await writeDurably(path, `${JSON.stringify(content)}\n`, null);
  } catch (error) {
    if (!(error instanceof FileChangedError)) throw error;
  }
}
