import { lstatSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { coded, errorCode } from '#shared/base/errors';
import { withoutCase } from '#shared/base/text';
import type { OutputFile } from '../../formats/writers/writer';
import type { Library } from '../../store/library/library';
import { assertOutside } from '../../store/library/own-files';
import { makeFolder, replaceFile, syncFolders } from '../../system/files';

/** A link that leads nowhere holds its name too. */
export function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** A folder that gains files and never loses or changes one. */
export class OutputFolder {
  private readonly nextCopy = new Map<string, number>();
  /** Their files may not be written yet. */
  private readonly claimed = new Set<string>();
  private readonly changed = new Set<string>();

  private constructor(readonly path: string) {}

  static async open(path: string, library: Library): Promise<OutputFolder> {
    assertOutside(library, path);
    if (isTaken(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw coded('notFolder', { path });
    await makeFolder(path);
    return new OutputFolder(path);
  }

  /** The first copy whose place is free, or `isReusable`. Thousands of chats with one title are no slower. */
  claim(place: (copy: number) => string, isReusable?: (copy: number) => boolean): number {
    // Names that differ only in case would collide once the folder is copied to Windows or macOS.
    const key = withoutCase(place(1));
    let copy = this.nextCopy.get(key) ?? 1;
    const isFree = (): boolean =>
      !this.claimed.has(withoutCase(place(copy))) && !isTaken(join(this.path, place(copy)));
    while (!isFree() && !isReusable?.(copy)) copy++;
    this.claimed.add(withoutCase(place(copy)));
    this.nextCopy.set(key, copy + 1);
    return copy;
  }

  /** Tools and file managers sort by a file's time, so `modified` should be the chat's own. */
  async add(files: OutputFile[], modified = new Date()): Promise<void> {
    for (const { path: name, data, isOptional } of files) {
      const path = join(this.path, name);
      if (isOptional && isTaken(path)) continue;
      if (!this.changed.has(dirname(path))) await makeFolder(dirname(path));
      this.changed.add(dirname(path));
      try {
        await replaceFile(path, data, null);
        utimesSync(path, modified, modified);
      } catch (error) {
        if (!(isOptional && errorCode(error) === 'fileChanged')) throw error;
      }
    }
  }

  async sync(): Promise<void> {
    for (const folder of this.changed) await syncFolders([folder]);
  }
}
