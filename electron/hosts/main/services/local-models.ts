import { totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';
import { utilityProcess } from 'electron';
import { EMBEDDED } from '#shared/models/local';
import { hubAddress } from '../../../models/embedded/download';
import { Engine, type EngineProcess } from '../../../models/embedded/engine';
import { LocalModels } from '../../../models/embedded/local-models';
import type { Home } from '../../../system/home';
import { broadcast } from '../desktop/ipc';
import type { SettingsStore } from '../desktop/settings-store';
import { systemFetch } from './providers';

export function createLocalModels(home: Home, settings: SettingsStore): LocalModels {
  return new LocalModels({
    engine: new Engine(launchEngine),
    folder: home.models,
    hub: { address: hubAddress(), fetch: systemFetch },
    memory: totalmem(),
    saved: () => settings.current.localModels,
    save(localModels) {
      const { defaultModel, providers } = settings.current;
      const isGone =
        defaultModel?.provider === EMBEDDED && !localModels.some(({ id }) => id === defaultModel.model);
      const kept = isGone ? undefined : defaultModel;
      // A newcomer's first model needs no choosing.
      const first = providers.length === 0 ? localModels[0] : undefined;
      settings.change({
        localModels,
        defaultModel: kept ?? (first && { provider: EMBEDDED, model: first.id }),
      });
    },
    onChange: (status) => broadcast('embedded.changed', status),
  });
}

function launchEngine(): EngineProcess {
  const entry = fileURLToPath(new URL('./engine-process.js', import.meta.url));
  const child = utilityProcess.fork(entry, [], { serviceName: 'Backscroll model' });
  return {
    post: (message) => child.postMessage(message),
    on: (listener) => child.on('message', listener),
    onExit: (listener) => child.once('exit', listener),
    // One that is still starting has no id to be killed by.
    kill: () => child.kill() || child.once('spawn', () => child.kill()),
  };
}
