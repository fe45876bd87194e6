import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { KEEP_LEVELS } from '#shared/chat/actions';
import { CODING_AGENTS } from '#shared/chat/agents';
import { nearestExisting, pathKey, realPath } from '../../system/files';
import type { Home } from '../../system/home';
import { readSettings, settingsFile } from '../../system/settings-file';

const schema = z.object({
  /** The tools that are on. */
  tools: z
    .partialRecord(
      z.enum(CODING_AGENTS),
      z.object({
        /** Remembered, since an app started from the desktop lacks the shell's variables that move it. */
        root: z.string(),
        /** How many levels of the hook's place in the tool's settings were the user's own. */
        hookDepth: z.number().optional(),
        /** The same, for its hook at a session's end. */
        endHookDepth: z.number().optional(),
        /** How much of its work is saved, if more than words, and when that was chosen. */
        keep: z.enum(KEEP_LEVELS).optional(),
        keepSince: z.string().optional(),
      }),
    )
    .default({}),
  /** Project folders whose sessions are never saved, in any tool. */
  leftOut: z.array(z.string()).default([]),
});

export type CaptureSettings = z.infer<typeof schema>;

export const readCaptureSettings = (home: Home): CaptureSettings =>
  readSettings(home, 'capture', schema, 'Capture');

/** The caller holds the library's lock. */
export function writeCaptureSettings(home: Home, settings: CaptureSettings): void {
  settingsFile(home, 'capture').store = settings;
}

export const holdsAll = (path: string): boolean =>
  pathKey(path) === pathKey(homedir()) || path === dirname(path);

/** Leaving out a folder leaves out those inside it, except for the home folder and the root, which hold all. */
export function leftOutBy({ leftOut }: CaptureSettings, folder: string | undefined): string | undefined {
  if (!folder || leftOut.length === 0) return undefined;
  const keys = keysOf(folder);
  const holds = (outer: string): boolean => keys.some((key) => key.startsWith(`${outer}/`));
  return (
    leftOut.find((path) => !holdsAll(path) && keysOf(path).some(holds)) ??
    leftOut.find((path) => keysOf(path).some((key) => keys.includes(key)))
  );
}

/** `realPath` for a path that may be gone, out of reach or from another system. */
export function withoutLinks(path: string): string {
  const nearest = nearestExisting(path);
  return (isAbsolute(path) && attempt(() => join(realPath(nearest), relative(nearest, path)))[1]) || path;
}

/** As it was given, and as git and most agents record it. */
const keysOf = (path: string): string[] => [path, withoutLinks(path)].map(pathKey);
