import type { Handlers } from '#shared/ipc/call';
import type { desktopCalls } from '#shared/ipc/desktop';
import { showLog } from '../desktop/log';
import { setStartAtLogin, startsAtLogin } from '../desktop/login-item';
import type { Services } from '../services/services';

export function desktopHandlers({
  settings,
  mainWindow,
  quickAsk,
}: Services): Omit<Handlers<typeof desktopCalls>, 'window.ready'> {
  return {
    'settings.get': () => settings.current,
    'settings.set': (changes) => settings.change(changes),
    'login.get': startsAtLogin,
    'login.set': (isOn) => setStartAtLogin(isOn).then(startsAtLogin),
    'log.show': showLog,
    'quickAsk.isRegistered': () => quickAsk.isRegistered,
    'quickAsk.suspendShortcut': (isSuspended) => quickAsk.suspendShortcut(isSuspended),
    'quickAsk.hide': () => quickAsk.hide(),
    'quickAsk.fit': ({ height }) => quickAsk.fit(height),
    'quickAsk.continue'({ command, ...destination }) {
      quickAsk.hide();
      if (command) mainWindow.send('command', command);
      else mainWindow.send('navigate', destination);
    },
  };
}
