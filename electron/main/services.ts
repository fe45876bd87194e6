import { errorMessage } from '#shared/text';
import { KeptFiles } from '../chat/kept-files/kept-files';
import { Ledger } from '../chat/ledger';
import { Models } from '../chat/models';
import { Requests } from '../chat/request/requests';
import type { ToolServers } from '../chat/tools/mcp/servers';
import type { Toolbox } from '../chat/tools/toolbox';
import { Turns } from '../chat/turns';
import type { LocalModels } from '../embedded/local-models';
import { memorySection } from '../memory/chat-memory';
import { Drafts } from '../prompts/drafts';
import type { Home } from '../system/home';
import { Capture } from './capture';
import { type Compaction, createCompaction } from './compaction';
import { broadcast } from './ipc';
import { Keychain } from './keychain';
import { LibraryThreads } from './library-threads';
import { createLocalModels } from './local-models';
import { MainWindow } from './main-window';
import { NewsStore } from './news';
import { Providers } from './providers';
import { QuickAsk } from './quick-ask';
import { SettingsStore } from './settings-store';
import { Sync } from './sync';
import { createTools } from './tools';

/** The long-lived parts of the main process. */
export interface Services {
  home: Home;
  settings: SettingsStore;
  library: LibraryThreads;
  providers: Providers;
  localModels: LocalModels;
  models: Models;
  ledger: Ledger;
  keptFiles: KeptFiles;
  requests: Requests;
  toolbox: Toolbox;
  toolServers: ToolServers;
  compaction: Compaction;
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
  const ledger = new Ledger(home);
  const keptFiles = new KeptFiles(home, library.writer.projectFiles);
  const { toolbox, toolServers } = createTools({ settings, library }, keychain);
  // A section listed here reaches the request, the slider, Inspect and /status.
  const requests = new Requests(
    library.store,
    models,
    [
      (chat, model) => toolbox.sections(chat, model),
      memorySection(library.writer),
      (chat) => keptFiles.sections(chat),
    ],
    library.writer.vetQuotations,
  );
  const compaction = createCompaction(library, models, ledger);
  const turns = new Turns({
    store: library.store,
    requests,
    models,
    ledger,
    toolbox,
    makeRoom: compaction.makeRoom,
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
    ledger,
    keptFiles,
    requests,
    toolbox,
    toolServers,
    compaction,
    turns,
    capture: new Capture(home),
    sync: new Sync(home),
    drafts: new Drafts(home, (error) =>
      broadcast('notice', `The draft was not saved. ${errorMessage(error)}`),
    ),
    news: new NewsStore(home),
    mainWindow: new MainWindow(home),
    quickAsk: new QuickAsk(),
  };
}
