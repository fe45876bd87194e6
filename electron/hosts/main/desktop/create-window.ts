import { join } from 'node:path';
import { app, BrowserWindow, type BrowserWindowConstructorOptions, clipboard, nativeTheme } from 'electron';
import { COMMANDS } from '#shared/commands';
import icon from '../../../../build/icons/window.png?asset';
import { afterStart, notePageLoaded } from './after-start';
import { sendTo } from './ipc';
import { PAGE_URL } from './pages';

const RELOAD_MS = 200;

/**
 * Every window shows the same page, sandboxed; the fragment says which of its faces. Closing only hides it,
 * because its page holds what must not be written down, such as a temporary chat's draft.
 */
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
      webviewTag: face === 'main',
    },
  });
  hideOnClose(window);
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || reason === 'launch-failed') return;
    // Reloading inside this event crashes the main process too.
    setTimeout(() => window.isDestroyed() || window.reload(), RELOAD_MS);
  });
  window.webContents.once('did-finish-load', notePageLoaded);
  void afterStart().then(() => addContextMenu(window, face === 'main'));
  void window.loadURL(`${PAGE_URL}#${face}`);
  return window;
}

function hideOnClose(window: BrowserWindow): void {
  function hide(event: Electron.Event): void {
    event.preventDefault();
    // macOS would leave an empty black screen behind.
    if (window.isFullScreen()) window.once('leave-full-screen', () => window.hide()).setFullScreen(false);
    else window.hide();
  }
  window.on('close', hide);
  app.once('before-quit', () => window.off('close', hide));
}

/** For text, links and images. */
async function addContextMenu(window: BrowserWindow, canPromote: boolean): Promise<void> {
  const { default: contextMenu } = await import('electron-context-menu');
  if (window.isDestroyed()) return;
  contextMenu({
    window,
    showSearchWithGoogle: false,
    showInspectElement: false,
    // The library's own item makes a call that Electron 44 removed, and its next version needs 44.
    showCopyLink: false,
    append: (_actions, { isEditable, selectionText, linkURL }) => [
      { label: 'Copy Lin&k', visible: linkURL !== '', click: () => void clipboard.writeText(linkURL) },
      {
        label: COMMANDS.promote.label,
        visible: canPromote && !isEditable && selectionText.trim() !== '',
        click: () => sendTo(window.webContents, 'command', 'promote'),
      },
    ],
    shouldShowMenu: (_event, { isEditable, selectionText, linkURL, mediaType }) =>
      isEditable || selectionText !== '' || linkURL !== '' || mediaType === 'image',
  });
}
