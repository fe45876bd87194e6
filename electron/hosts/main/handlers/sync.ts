import type { Handlers } from '#shared/ipc/call';
import type { syncCalls } from '#shared/ipc/sync';
import { syncStatus } from '../../../features/sync/status';
import type { Services } from '../services/services';

export function syncHandlers({ home, sync }: Services): Handlers<typeof syncCalls> {
  return {
    'sync.status': () => ({ ...syncStatus(home), isRunning: sync.isRunning }),
    'sync.setAutomatic': (isOn) => sync.worker.setAutomatic(isOn),
    'sync.run': async () => void (await sync.run()),
    'sync.setRemote': async (address) => {
      if (address === null) await sync.worker.setRemote(null);
      else await sync.run((worker) => worker.setRemote(address));
    },
    'sync.settle': async ({ ids, choice }) =>
      void (await sync.run((worker) => worker.settleFindings(ids, choice))),
  };
}
