import { type BrowserWindow, type Rectangle, screen } from 'electron';
import { clamp, debounce } from 'es-toolkit';
import { z } from 'zod';
import type { Home } from '../../../system/home';
import { openStore } from './settings-store';

const SAVE_DELAY_MS = 500;

const saved = z.object({
  bounds: z.object({ x: z.int32(), y: z.int32(), width: z.int32().positive(), height: z.int32().positive() }),
  isMaximized: z.boolean(),
});

/** Makes a window where the last one was, and keeps track of it. */
export function withRememberedBounds(
  home: Home,
  create: (bounds?: Rectangle) => BrowserWindow,
): BrowserWindow {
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
