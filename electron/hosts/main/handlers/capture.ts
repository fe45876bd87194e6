import type { Handlers } from '#shared/ipc/call';
import type { captureCalls } from '#shared/ipc/capture';
import type { Services } from '../services/services';

export function captureHandlers({ capture }: Services): Handlers<typeof captureCalls> {
  return {
    'capture.status': () => capture.worker.status(),
    'capture.enable': (tool) => capture.worker.enable(tool),
    'capture.disable': (tool) => capture.worker.disable(tool),
    'capture.leaveOut': ({ folder, isLeftOut }) => capture.worker.leaveOut([folder], isLeftOut),
    'capture.wayBack': (id) => capture.worker.wayBack(id),
  };
}
