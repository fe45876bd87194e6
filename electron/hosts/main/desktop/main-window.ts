import { app, type BrowserWindow } from 'electron';
import type { Events } from '#shared/ipc/contract';
import type { Home } from '../../../system/home';
import { createWindow } from './create-window';
import { sendTo } from './ipc';
import { withRememberedBounds } from './window-bounds';

/** Closing it leaves the app running for quick-ask. Starting Backscroll again brings it back, tray or no tray. */
export class MainWindow {
  private window?: BrowserWindow;

  constructor(private readonly home: Home) {}

  show(): BrowserWindow {
    this.window ??= this.create();
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
    return this.window;
  }

  /** Shows the window and tells its page. */
  send<Name extends keyof Events>(name: Name, payload: Events[Name]): void {
    sendTo(this.show().webContents, name, payload);
  }

  /** Until the result is disposed of, the page takes no typing, which could only go to the wrong chat. */
  holdForLaunch(): Disposable {
    const { webContents } = this.show();
    sendTo(webContents, 'launching', true);
    return { [Symbol.dispose]: () => sendTo(webContents, 'launching', false) };
  }

  private create(): BrowserWindow {
    const window = withRememberedBounds(this.home, (bounds) =>
      createWindow('main', {
        title: app.name,
        width: 1280,
        height: 800,
        minWidth: 560,
        minHeight: 420,
        ...bounds,
      }),
    );
    window.on('closed', () => {
      this.window = undefined;
    });
    return window;
  }
}
