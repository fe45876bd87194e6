import { errorMessage } from '#shared/text';
import { KeptFiles } from '../chat/kept-files/kept-files';
import { Ledger } from '../chat/ledger';
import { Models } from '../chat/models';
import { Requests } from '../chat/requests';
import { Turns } from '../chat/turns';
import type { LocalModels } from '../embedded/local-models';
import { Drafts } from '../prompts/drafts';
import type { Home } from '../system/home';
import { Capture } from './capture';
import { broadcast } from './ipc';
import { Keychain } from './keychain';
import { LibraryThreads } from './library-threads';
import { createLocalModels } from './local-models';
import { MainWindow } from './main-window';
import { NewsStore } from './news';
import { Providers } from './providers';
import { QuickAsk } from './quick-ask';
import { sectionSources } from './request-sections';
import { SettingsStore } from './settings-store';
import { Sync } from './sync';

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
  const providers = new Providers(settings, localModels, new Keychain(home));
  const models = new Models(
    (id) => providers.connect(id),
    () => settings.current.modelOverrides,
  );
  const ledger = new Ledger(home);
  const keptFiles = new KeptFiles(home, library.writer.projectFiles);
  const requests = new Requests(library.store, models, sectionSources({ keptFiles, library, settings }));
  const turns = new Turns({
    store: requests.store,
    models,
    ledger,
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
