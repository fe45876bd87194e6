import { join } from 'node:path';
import { BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme } from 'electron';
import icon from '../../build/icons/icon.png?asset';
import { PAGE_URL } from './pages';

/** Every window shows the same page, sandboxed; the fragment says which of its faces. */
export function createWindow(
  face: 'main' | 'quick-ask',
  options: BrowserWindowConstructorOptions,
): BrowserWindow {
  const window = new BrowserWindow({
    icon,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#18191a' : '#fcfcfb',
    ...options,
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit' && reason !== 'launch-failed') window.reload();
  });
  void window.loadURL(`${PAGE_URL}#${face}`);
  return window;
}
