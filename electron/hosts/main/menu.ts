import { Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMAND_IDS, COMMANDS, type MenuName } from '#shared/commands';
import type { MainWindow } from './desktop/main-window';
import type { QuickAsk } from './desktop/quick-ask';

const separator: MenuItemConstructorOptions = { type: 'separator' };

export function setApplicationMenu(mainWindow: MainWindow, quickAsk: QuickAsk): void {
  const commandsIn = (menu: MenuName): MenuItemConstructorOptions[] =>
    COMMAND_IDS.filter((id) => COMMANDS[id].menu === menu).flatMap((id) => {
      const { label, shortcut, startsGroup } = COMMANDS[id];
      const click = (): void => mainWindow.send('command', id);
      // The page handles the keys itself; the menu only shows them.
      const item = { id, label, accelerator: shortcut, registerAccelerator: false, click };
      return startsGroup ? [separator, item] : [item];
    });
  const isMac = process.platform === 'darwin';
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' as const }] : []),
      {
        label: '&File',
        submenu: [
          ...commandsIn('File'),
          separator,
          { label: 'Quick ask', click: () => quickAsk.show() },
          { role: 'close' },
          ...(isMac ? [] : [{ role: 'quit' as const }]),
        ],
      },
      { role: 'editMenu' },
      { label: '&Chat', submenu: commandsIn('Chat') },
      {
        label: '&View',
        submenu: [
          ...commandsIn('View'),
          separator,
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          // Plus needs Shift on most keyboards, and browsers accept the key without it.
          { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
          { role: 'zoomOut' },
          separator,
          { role: 'togglefullscreen' },
        ],
      },
      ...(isMac ? [{ role: 'windowMenu' as const }] : []),
      { role: 'help', submenu: commandsIn('Help') },
    ]),
  );
}
