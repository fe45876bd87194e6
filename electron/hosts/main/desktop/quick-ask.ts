import { app, type BrowserWindow, globalShortcut, screen } from 'electron';
import { createWindow } from './create-window';
import { sendTo } from './ipc';

const SIZE = { width: 680, height: 520 };

/** Under XWayland a shortcut seems to register, but is heard only while an X11 program has the focus. */
const isOnXWayland = (): boolean =>
  process.env.XDG_SESSION_TYPE === 'wayland' && app.commandLine.getSwitchValue('ozone-platform') === 'x11';

/** The small window behind the global shortcut. It is loaded ahead and only ever hidden, so it opens at once. */
export class QuickAsk {
  isRegistered = false;
  private accelerator = '';
  private window?: BrowserWindow;

  useShortcut(accelerator: string): void {
    if (accelerator === this.accelerator) return;
    this.accelerator = accelerator;
    this.suspendShortcut(false);
  }

  suspendShortcut(isSuspended: boolean): void {
    globalShortcut.unregisterAll();
    if (isSuspended || !this.accelerator) return;
    try {
      const toggle = (): void => (this.window?.isFocused() ? this.hide() : this.show());
      this.isRegistered = globalShortcut.register(this.accelerator, toggle) && !isOnXWayland();
    } catch {
      this.isRegistered = false; // Electron throws on a combination that it cannot parse.
    }
  }

  preload(): BrowserWindow {
    this.window ??= createWindow('quick-ask', {
      ...SIZE,
      show: false,
      frame: false,
      alwaysOnTop: true,
      skipTaskbar: true,
    });
    return this.window;
  }

  show(): void {
    const window = this.preload();
    // It is still on screen, and whoever asks for it wants to go on with what it shows.
    if (window.isVisible()) {
      window.show();
      return;
    }
    const { x, y, width, height } = screen.getDisplayNearestPoint(screen.getCursorScreenPoint()).workArea;
    window.setBounds({
      ...SIZE,
      x: Math.round(x + (width - SIZE.width) / 2),
      y: Math.round(y + (height - SIZE.height) / 3),
    });
    sendTo(window.webContents, 'quickAsk.shown', null);
    window.show();
  }

  hide(): void {
    this.window?.hide();
  }
}
