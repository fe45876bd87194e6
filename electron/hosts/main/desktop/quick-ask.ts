import { app, type BrowserWindow, clipboard, globalShortcut, screen } from 'electron';
import { clamp, uniqBy } from 'es-toolkit';
import { MAX_DOCUMENT_CHARACTERS } from '#shared/attachment-limits';
import type { Offer } from '#shared/ipc/desktop';
import { createWindow } from './create-window';
import { sendTo } from './ipc';
import { logFailure } from './log';

const SIZE = { width: 680, height: 520 };
/** Until the page has said how high its one line is. */
const LINE_HEIGHT = 84;

/** Under XWayland a shortcut seems to register, but is heard only while an X11 program has the focus. */
const isOnXWayland = (): boolean =>
  process.env.XDG_SESSION_TYPE === 'wayland' && app.commandLine.getSwitchValue('ozone-platform') === 'x11';

/** Only Linux lets one program read what is selected in another. */
async function selectedText(): Promise<string> {
  if (process.platform !== 'linux') return '';
  // Older versions of Electron take the selection's name as an argument.
  return clipboard.selection?.readText() ?? Reflect.apply(clipboard.readText, clipboard, ['selection']);
}

async function offers(): Promise<Offer[]> {
  const [selected, copied] = await Promise.all([selectedText(), clipboard.readText()]);
  const all: Offer[] = [
    { source: 'selection', text: selected },
    { source: 'clipboard', text: copied },
  ];
  const usable = all.filter(({ text }) => text.trim() && text.length <= MAX_DOCUMENT_CHARACTERS);
  return uniqBy(usable, ({ text }) => text.trim());
}

/** The small window behind the global shortcut. It is loaded ahead and only ever hidden, so it opens at once. */
export class QuickAsk {
  isRegistered = false;
  private accelerator = '';
  private window?: BrowserWindow;
  private height = LINE_HEIGHT;
  private hiddenAt = 0;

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
      width: SIZE.width,
      height: this.height,
      show: false,
      frame: false,
      alwaysOnTop: true,
      skipTaskbar: true,
    }).on('hide', () => {
      this.hiddenAt = Date.now();
    });
    return this.window;
  }

  show(): void {
    const window = this.preload();
    // If it is still on screen, whoever asks for it wants to go on with what it shows.
    if (!window.isVisible()) {
      const { x, y, width, height } = screen.getDisplayNearestPoint(screen.getCursorScreenPoint()).workArea;
      // Placed for its full height, so that it grows downwards and the line stays where it is.
      window.setBounds({
        width: SIZE.width,
        height: this.height,
        x: Math.round(x + (width - SIZE.width) / 2),
        y: Math.round(y + (height - SIZE.height) / 3),
      });
      sendTo(window.webContents, 'quickAsk.shown', { awayMs: Date.now() - this.hiddenAt });
    }
    window.show();
    // Afterwards, since the program that holds the text may be slow to give it.
    offers()
      .then((found) => sendTo(window.webContents, 'quickAsk.offered', found))
      .catch((error) => logFailure('Reading the clipboard', error));
  }

  /** Takes the height that the page asks for or, without one, the full height. */
  fit(wanted = Infinity): void {
    const window = this.preload();
    this.height = clamp(Math.ceil(wanted * window.webContents.getZoomFactor()), LINE_HEIGHT, SIZE.height);
    window.setBounds({ height: this.height });
  }

  hide(): void {
    this.window?.hide();
  }
}
