import { Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMANDS, type Command, type CommandId } from '#shared/commands';
import type { MainWindow } from './main-window';
import type { QuickAsk } from './quick-ask';

const separator: MenuItemConstructorOptions = { type: 'separator' };

export function setApplicationMenu(mainWindow: MainWindow, quickAsk: QuickAsk): void {
  const item = (id: CommandId): MenuItemConstructorOptions => {
    const { label, shortcut }: Command = COMMANDS[id];
    // The page handles the keys itself; the menu only shows them.
    return {
      id,
      label,
      accelerator: shortcut,
      registerAccelerator: false,
      click: () => mainWindow.send('command', id),
    };
  };
  const isMac = process.platform === 'darwin';
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' as const }] : []),
      {
        label: '&File',
        submenu: [
          item('new-chat'),
          { label: 'Quick ask', click: () => quickAsk.show() },
          separator,
          item('import'),
          item('import-folder'),
          separator,
          item('settings'),
          separator,
          { role: 'close' },
          ...(isMac ? [] : [{ role: 'quit' as const }]),
        ],
      },
      { role: 'editMenu' },
      { label: '&Chat', submenu: [item('rename'), item('reset-focus'), separator, item('delete')] },
      {
        label: '&View',
        submenu: [
          item('search'),
          item('toggle-sidebar'),
          item('trash'),
          separator,
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          separator,
          { role: 'togglefullscreen' },
        ],
      },
      ...(isMac ? [{ role: 'windowMenu' as const }] : []),
    ]),
  );
}
