import { app, Menu, type NativeImage, nativeImage, nativeTheme, Tray } from 'electron';
import colourIcon from '../../../build/icons/tray.png?asset';
import onDark from '../../../build/icons/tray-on-dark.png?asset';
import onLight from '../../../build/icons/tray-on-light.png?asset';
import type { MainWindow } from './desktop/main-window';
import type { QuickAsk } from './desktop/quick-ask';

const isMac = process.platform === 'darwin';

function trayImage(): NativeImage {
  // Linux does not say what colour its panel is, and the coloured icon reads on any.
  if (process.platform === 'linux') return nativeImage.createFromPath(colourIcon).resize({ height: 32 });
  // macOS tints a template to suit its menu bar.
  const path = !isMac && nativeTheme.shouldUseDarkColorsForSystemIntegratedUI ? onDark : onLight;
  const image = nativeImage.createFromBuffer(
    nativeImage.createFromPath(path).resize({ height: 32 }).toPNG(),
    { scaleFactor: 2 },
  );
  image.setTemplateImage(isMac);
  return image;
}

export function createTray(mainWindow: MainWindow, quickAsk: QuickAsk): Tray {
  const tray = new Tray(trayImage());
  if (process.platform === 'win32')
    nativeTheme.on('updated', () => tray.isDestroyed() || tray.setImage(trayImage()));
  tray.setToolTip(app.name);
  tray.setContextMenu(
    Menu.buildFromTemplate([
      { label: 'Quick ask', click: () => quickAsk.show() },
      { label: `Open ${app.name}`, click: () => mainWindow.show() },
      { label: 'New chat', click: () => mainWindow.send('command', 'new-chat') },
      { label: 'Search', click: () => mainWindow.send('command', 'search') },
      { type: 'separator' },
      { role: 'quit' },
    ]),
  );
  if (!isMac) tray.on('click', () => mainWindow.show());
  return tray;
}
