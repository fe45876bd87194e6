import { app, Menu, nativeImage, Tray } from 'electron';
import colourIcon from '../../build/icons/tray.png?asset';
import templateIcon from '../../build/icons/tray-template.png?asset';
import type { MainWindow } from './main-window';
import type { QuickAsk } from './quick-ask';

export function createTray(mainWindow: MainWindow, quickAsk: QuickAsk): Tray {
  // macOS tints a template to suit its menu bar. Elsewhere the coloured icon reads on light and dark alike.
  const isMac = process.platform === 'darwin';
  const image = nativeImage
    .createFromPath(isMac ? templateIcon : colourIcon)
    .resize({ height: isMac ? 18 : 32 });
  image.setTemplateImage(isMac);

  const tray = new Tray(image);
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
