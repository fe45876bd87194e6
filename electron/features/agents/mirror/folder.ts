import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { ownedBy, ownerOf } from '../../../store/library/lineage';
import { libraryRootOf } from '../../../store/library/location';
import { rmSync } from '../../../system/held-files';
import type { Home } from '../../../system/home';
import { settingsPath } from '../../../system/home';
import { readSettings, settingsFile } from '../../../system/settings-file';

const schema = z.object({
  libraries: z
    .array(z.object({ id: z.string(), root: z.string(), folder: z.string().optional() }))
    .default([]),
  /** As the first release wrote it. */
  folder: z.string().nullish(),
});

const readAll = (home: Home): z.infer<typeof schema> =>
  readSettings(home, 'mirror', schema, 'Copying to Markdown');

/** That of the library in use. */
export function mirrorFolder(home: Home): string | undefined {
  const { folder, libraries } = readAll(home);
  return folder || ownedBy(libraryRootOf(home), libraries)?.folder;
}

export async function recordMirrorFolder(home: Home, folder?: string): Promise<void> {
  const root = libraryRootOf(home);
  const [isDamaged, saved] = attempt(() => readAll(home));
  // Choosing the folder again mends it.
  if (isDamaged) rmSync(settingsPath(home, 'mirror'));
  const libraries = saved?.libraries ?? [];
  const own = ownedBy(root, libraries);
  const all = [...libraries.filter((each) => each !== own), { ...(await ownerOf({ home, root })), folder }];
  settingsFile(home, 'mirror').store = { libraries: all };
}

/** A folder that names no library becomes that of the one in use. */
export async function claimMirrorFolder(home: Home): Promise<void> {
  const { folder } = readAll(home);
  if (folder) await recordMirrorFolder(home, folder);
}
