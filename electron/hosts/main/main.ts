import { app, dialog, Menu, nativeTheme } from 'electron';
import { errorMessage } from '#shared/base/errors';
import { findHome } from '../../system/home';
import { appImage } from '../../system/install';
import { afterStart } from './desktop/after-start';
import { broadcast, serveCalls } from './desktop/ipc';
import { logCrashes } from './desktop/log';
import { introduceToWayland, wasOpenedAtLogin } from './desktop/login-item';
import { declareSchemes, lockDownPages, servePages, servePictures } from './desktop/pages';
import { agentsHandlers } from './handlers/agents';
import { backupHandlers } from './handlers/backups';
import { composerHandlers } from './handlers/composer';
import { contextHandlers } from './handlers/context';
import { desktopHandlers } from './handlers/desktop';
import { exportHandlers } from './handlers/export';
import { importHandlers } from './handlers/import';
import { libraryHandlers } from './handlers/library';
import { meaningHandlers } from './handlers/meaning';
import { memoryHandlers } from './handlers/memory';
import { organiseHandlers } from './handlers/organise';
import { projectHandlers } from './handlers/projects';
import { providerHandlers } from './handlers/providers';
import { replyHandlers } from './handlers/replies';
import { tableHandlers } from './handlers/table';
import { workHandlers } from './handlers/work';
import { becomeTheInstance, onAnotherStart } from './instance';
import { followFlags, launchFlags } from './launch';
import { setApplicationMenu } from './menu';
import { chatImage } from './services/library-threads';
import type { Services } from './services/services';
import { createServices } from './services/services';
import { useSpellcheck } from './spellcheck';
import { createTray } from './tray';

/** Long enough that loading the quick-ask window does not slow the first look at the library. */
const PRELOAD_DELAY_MS = 1000;

/** The copy that set-up takes from conda-forge, which has no graphics libraries. */
const STAND_IN_ELECTRON = '41.1.0';

const home = findHome();
const flags = launchFlags();

if (await becomeTheInstance(home, flags)) {
  logCrashes();
  declareSchemes();
  introduceToWayland();
  if (process.versions.electron === STAND_IN_ELECTRON) app.disableHardwareAcceleration();
  Menu.setApplicationMenu(null);
  app.whenReady().then(start).catch(fail);
} else {
  app.exit();
}

function start(): void {
  const services = createServices(home);
  const { settings, library, mainWindow, quickAsk } = services;
  lockDownPages();
  servePages();
  servePictures((path) => chatImage(library, path));
  answerCalls(services);
  settings.follow((current) => {
    nativeTheme.themeSource = current.theme;
    useSpellcheck(current.spellcheck);
    quickAsk.useShortcut(current.quickAskShortcut);
    broadcast('settings.changed', current);
  });
  setApplicationMenu(mainWindow, quickAsk);
  void followFlags(services, wasOpenedAtLogin() ? { background: true } : flags);
  if (settings.setAside)
    mainWindow.send(
      'notice',
      `Your settings could not be read, so they were put aside as ${settings.setAside}.`,
    );
  if (app.commandLine.hasSwitch('no-sandbox')) sayUnsandboxed(services);
  let isQuitting = false;
  app.on('before-quit', () => {
    isQuitting = true;
  });
  afterStart()
    .then(() => isQuitting || startTheRest(services))
    .catch(fail);
  onAnotherStart((theirFlags) => followFlags(services, theirFlags));
  app.on('activate', () => mainWindow.show());
  app.on('window-all-closed', () => {}); // Without a listener Electron would quit.
  saveBeforeQuitting(services);
}

function sayUnsandboxed({ mainWindow }: Services): void {
  const words = 'Backscroll is running without Chromium’s sandbox.';
  console.error(words);
  // An AppImage drops the sandbox by itself where the system denies it one, and seldom has a terminal.
  if (appImage() && !flags.background) mainWindow.send('notice', `${words} The .deb installer keeps it on.`);
}

function startTheRest(services: Services): void {
  const { library, mainWindow, quickAsk } = services;
  library.follow();
  services.capture.start((notice) => services.mainWindow.send('notice', notice));
  services.sync.start();

  const tray = createTray(mainWindow, quickAsk);
  const preloading = setTimeout(() => quickAsk.preload(), PRELOAD_DELAY_MS);
  app.on('before-quit', () => clearTimeout(preloading));
  app.on('quit', () => tray.destroy());
}

function saveBeforeQuitting({ drafts, turns }: Services): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    void Promise.all([turns.close(), drafts.flush()]).then(() => setImmediate(() => app.quit()));
  });
}

function fail(error: unknown): void {
  dialog.showErrorBox('Backscroll could not start', errorMessage(error));
  app.exit(1);
}

/** The type checker fails here when a call of the contract has no handler. */
function answerCalls(services: Services): void {
  serveCalls({
    ...agentsHandlers(services),
    ...backupHandlers(services),
    ...composerHandlers(services),
    ...contextHandlers(services),
    ...desktopHandlers(services),
    ...exportHandlers(services),
    ...importHandlers(services),
    ...libraryHandlers(services),
    ...meaningHandlers(services),
    ...memoryHandlers(services),
    ...organiseHandlers(services),
    ...projectHandlers(services),
    ...providerHandlers(services),
    ...workHandlers(services),
    ...replyHandlers(services),
    ...tableHandlers(services),
  });
}
