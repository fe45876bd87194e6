import type { Handlers } from '#shared/ipc/call';
import type { captureCalls } from '#shared/ipc/capture';
import type { Services } from '../services';

export function captureHandlers({ capture }: Services): Handlers<typeof captureCalls> {
  return {
    'capture.status': () => capture.ask((worker) => worker.status()),
    'capture.enable': (tool) => capture.ask((worker) => worker.enable(tool)),
    'capture.disable': (tool) => capture.ask((worker) => worker.disable(tool)),
    'capture.leaveOut': ({ folder, isLeftOut }) =>
      capture.ask((worker) => worker.leaveOut([folder], isLeftOut)),
    'capture.wayBack': (id) => capture.ask((worker) => worker.wayBack(id)),
  };
}
