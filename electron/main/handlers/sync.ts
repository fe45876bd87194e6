import type { Handlers } from '#shared/ipc/call';
import type { syncCalls } from '#shared/ipc/sync';
import { syncStatus } from '../../sync/status';
import type { Services } from '../services';

export function syncHandlers({ home, sync }: Services): Handlers<typeof syncCalls> {
  return {
    'sync.status': () => ({ ...syncStatus(home), isRunning: sync.isRunning }),
    'sync.setAutomatic': (isOn) => sync.ask((worker) => worker.setAutomatic(isOn)),
    'sync.run': () => sync.ask(async (worker) => void (await worker.sync())),
    'sync.setRemote': (address) =>
      sync.ask(async (worker) => {
        await worker.setRemote(address);
        if (address !== null) await worker.sync();
      }),
    'sync.settle': ({ ids, choice }) =>
      sync.ask(async (worker) => {
        await worker.settleFindings(ids, choice);
        await worker.sync();
      }),
  };
}
