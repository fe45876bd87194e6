import { attemptAsync } from 'es-toolkit';
import { errorCode } from '#shared/base/errors';
import type { Installing } from '../../models/meaning/model-files';
import { install, isInstalled, landmarksIn, modelFolder } from '../../models/meaning/model-files';
import { ModelProcess } from '../../models/meaning/model-process';
import { rm } from '../../system/held-files';
import type { Home } from '../../system/home';
import { settingsFile } from '../../system/settings-file';

/** Downloads the model if need be. One that no longer runs is downloaded again. */
export async function enableMeaning(home: Home, installing: Installing): Promise<void> {
  const folder = modelFolder(home);
  const model = new ModelProcess(folder);
  const [failure] = await attemptAsync(
    async () => isInstalled(folder) && model.embed('.').finally(() => model.end()),
  );
  if (errorCode(failure) === 'meaningCrashed') throw failure;
  if (failure) await rm(landmarksIn(folder), { force: true });
  await install(folder, () => model.prepare(), installing);
  installing.signal.throwIfAborted();
  settingsFile(home, 'meaning').store = { enabled: true };
}

/** The model and the vectors are kept, since they take hours to make again. */
export function disableMeaning(home: Home): void {
  settingsFile(home, 'meaning').store = { enabled: false };
}
