import { app, type BrowserWindow, dialog, type Rectangle, screen } from 'electron';
import { clamp, debounce } from 'es-toolkit';
import { z } from 'zod';
import type { Events } from '#shared/ipc/contract';
import type { Home } from '../../../system/home';
import { createWindow } from './create-window';
import { sendTo } from './ipc';
import { openStore } from './settings-store';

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

  /** Undefined if the user cancels. */
  async chooseFolder(title: string, buttonLabel: string, defaultPath?: string): Promise<string | undefined> {
    const properties = ['openDirectory' as const, 'createDirectory' as const];
    return (await dialog.showOpenDialog(this.show(), { title, buttonLabel, defaultPath, properties }))
      .filePaths[0];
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

const SAVE_DELAY_MS = 500;

const saved = z.object({
  bounds: z.object({ x: z.int32(), y: z.int32(), width: z.int32().positive(), height: z.int32().positive() }),
  isMaximized: z.boolean(),
});

/** Makes a window where the last one was, and keeps track of it. */
function withRememberedBounds(home: Home, create: (bounds?: Rectangle) => BrowserWindow): BrowserWindow {
  const store = openStore(home, 'window');
  const last = saved.safeParse(store.store).data;
  const window = create(last && onScreen(last.bounds));
  if (last?.isMaximized) window.maximize();

  const save = debounce(() => {
    if (window.isDestroyed() || window.isMinimized() || window.isFullScreen()) return;
    store.store = { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() };
  }, SAVE_DELAY_MS);
  window.on('resize', save).on('move', save).on('maximize', save).on('unmaximize', save);
  window.on('close', () => save.flush());
  return window;
}

/** Its display may have been unplugged, or made smaller. */
function onScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea;
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  return {
    width,
    height,
    x: clamp(bounds.x, area.x, area.x + area.width - width),
    y: clamp(bounds.y, area.y, area.y + area.height - height),
  };
}
