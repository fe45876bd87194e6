// How this copy of Backscroll was installed, which decides how to start it again.
import { join } from 'node:path';

/** The build puts every chunk in out/main. */
export const appFolder = join(import.meta.dirname, '../..');
export const isPackaged = appFolder.endsWith('.asar');

/** The AppImage that this is running from. Its contents are mounted somewhere new each time, and only while it runs. */
export function appImage(): string | undefined {
  const { APPIMAGE, APPDIR } = process.env;
  // A terminal inside another AppImage passes on that one's variables.
  return isPackaged && APPDIR && process.execPath.startsWith(join(APPDIR, '/')) ? APPIMAGE : undefined;
}

/** The `backscroll` command, in a form that outlasts this process. It needs ELECTRON_RUN_AS_NODE. */
export function ownCommand(): [program: string, ...args: string[]] {
  const image = appImage();
  return image ? [image] : [process.execPath, join(import.meta.dirname, 'cli.js')];
}
