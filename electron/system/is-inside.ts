import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';

/** Whether a path, which need not exist yet, is in a folder once links are followed. */
export function isInside(folder: string, path: string): boolean {
  return isWithin(realpathSync(folder), realpathSync(nearestExisting(path)));
}

export const nearestExisting = (path: string): string =>
  existsSync(path) ? path : nearestExisting(dirname(path));

/** The same by their names alone. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
