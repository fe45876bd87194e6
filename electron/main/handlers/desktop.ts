import type { Handlers } from '#shared/ipc/call';
import type { desktopCalls } from '#shared/ipc/desktop';
import type { Services } from '../services';

export function desktopHandlers({
  settings,
  mainWindow,
  quickAsk,
}: Services): Omit<Handlers<typeof desktopCalls>, 'window.ready'> {
  return {
    'settings.get': () => settings.current,
    'settings.set': (changes) => settings.change(changes),
    'quickAsk.isRegistered': () => quickAsk.isRegistered,
    'quickAsk.hide': () => quickAsk.hide(),
    'quickAsk.continue'({ chat, command }) {
      quickAsk.hide();
      if (command) mainWindow.send('command', command);
      else mainWindow.send('navigate', { chat });
    },
  };
}
