import { once } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import { Checks } from '../../../features/chat/checks';
import { KeptFiles } from '../../../features/chat/request/kept-files';
import { Requests } from '../../../features/chat/request/requests';
import type { Server } from '../../../features/chat/tool-servers/server';
import { ToolServers } from '../../../features/chat/tool-servers/servers';
import { builtInTools } from '../../../features/chat/tools/built-ins';
import { Toolbox } from '../../../features/chat/tools/toolbox';
import { Turns } from '../../../features/chat/turns';
import { memorySection } from '../../../features/memory/chat-memory';
import { Drafts } from '../../../features/prompts/drafts';
import type { LocalModels } from '../../../models/embedded/local-models';
import { Models } from '../../../models/models';
import { SpendLog } from '../../../models/spend-log';
import type { Home } from '../../../system/home';
import { broadcast } from '../desktop/ipc';

import { Keychain } from '../desktop/keychain';
import { MainWindow } from '../desktop/main-window';
import { QuickAsk } from '../desktop/quick-ask';
import { openStore, SettingsStore } from '../desktop/settings-store';
import { Capture } from './capture';
import { LibraryThreads, readDocument } from './library-threads';
import { createLocalModels } from './local-models';
import { NewsStore } from './news';
import { Providers, systemFetch } from './providers';
import { Sync } from './sync';

/** The long-lived parts of the main process. */
export interface Services {
  home: Home;
  settings: SettingsStore;
  library: LibraryThreads;
  providers: Providers;
  localModels: LocalModels;
  models: Models;
  spendLog: SpendLog;
  keptFiles: KeptFiles;
  requests: Requests;
  toolbox: Toolbox;
  toolServers: ToolServers;
  checks: Checks;
  turns: Turns;
  capture: Capture;
  sync: Sync;
  drafts: Drafts;
  news: NewsStore;
  mainWindow: MainWindow;
  quickAsk: QuickAsk;
}

export function createServices(home: Home): Services {
  const settings = new SettingsStore(home);
  const library = new LibraryThreads(home);
  const localModels = createLocalModels(home, settings);
  const keychain = new Keychain(home);
  const providers = new Providers(settings, localModels, keychain);
  const models = new Models(
    (id) => providers.connect(id),
    () => settings.current.modelOverrides,
    {
      get: (model) => settings.current.learntWindows[model],
      set: (model, size) =>
        settings.change({ learntWindows: { ...settings.current.learntWindows, [model]: size } }),
    },
  );
  const spendLog = new SpendLog(home);
  const keptFiles = new KeptFiles(home, library.writer.projectContext, (kind, bytes) =>
    readDocument(home, kind, bytes),
  );
  const { toolbox, toolServers } = createTools({ home, settings, library }, keychain);
  // A section listed here reaches the request, the slider, Inspect and /status.
  const requests = new Requests(
    library.store,
    models,
    [
      (chat, model) => toolbox.sections(chat, model),
      memorySection(library.writer),
      (chat, model, prompts) => keptFiles.sections(chat, model, prompts),
    ],
    library.writer.vetQuotations,
  );
  const calling = { store: library.store, models, spendLog, memory: library.writer };
  const checks = new Checks({
    ...calling,
    requests,
    takesNotes: (chat) =>
      library.writer.whyNoWritingIn(chat).then(
        (reason) => !reason,
        () => false,
      ),
    note: async (noting) =>
      (await import('../../../features/memory/note-chat')).noteWhatMatters(calling, noting),
  });
  const turns = new Turns({
    store: library.store,
    checkpoints: library.checkpoints,
    requests,
    models,
    spendLog,
    toolbox,
    checks,
    wantsTitles: () => settings.current.autoTitles,
    emit: broadcast,
  });
  return {
    home,
    settings,
    library,
    providers,
    localModels,
    models,
    spendLog,
    keptFiles,
    requests,
    toolbox,
    toolServers,
    checks,
    turns,
    capture: new Capture(home, library),
    sync: new Sync(home, library),
    drafts: new Drafts(home, (error) =>
      broadcast('notice', `The draft was not saved. ${errorMessage(error)}`),
    ),
    news: new NewsStore(home),
    mainWindow: new MainWindow(home),
    quickAsk: new QuickAsk(),
  };
}

function createTools(
  { home, settings, library: { reader, writer } }: Pick<Services, 'home' | 'settings' | 'library'>,
  keychain: Keychain,
): Pick<Services, 'toolbox' | 'toolServers'> {
  const listings = once(() => openStore<Record<string, Server['tools']>>(home, 'server-tools'));
  const toolServers = new ToolServers(
    settings,
    keychain,
    systemFetch,
    (servers) => broadcast('servers.changed', servers),
    {
      get: (server) => listings().get(server),
      set: (server, tools) => listings().set(server, tools),
      delete: (server) => listings().delete(server),
    },
  );
  const builtIns = builtInTools({
    addLogEntries: writer.addLogEntries,
    mayWriteMemory: reader.mayWriteMemory,
    searchPastChats: reader.searchPastChats,
    readPastChat: reader.readPastChat,
  });
  return { toolServers, toolbox: new Toolbox(settings, builtIns, toolServers) };
}
