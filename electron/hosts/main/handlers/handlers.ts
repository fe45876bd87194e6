import { serveCalls } from '../desktop/ipc';
import type { Services } from '../services/services';
import { agentsHandlers } from './agents';
import { composerHandlers } from './composer';
import { contextHandlers } from './context';
import { desktopHandlers } from './desktop';
import { exportHandlers } from './export';
import { importHandlers } from './import';
import { libraryHandlers } from './library';
import { memoryHandlers } from './memory';
import { organiseHandlers } from './organise';
import { providerHandlers } from './providers';
import { replyHandlers } from './replies';

/** The type checker fails here when a call of the contract has no handler. */
export function answerCalls(services: Services): void {
  serveCalls({
    ...agentsHandlers(services),
    ...composerHandlers(services),
    ...contextHandlers(services),
    ...desktopHandlers(services),
    ...exportHandlers(services),
    ...importHandlers(services),
    ...libraryHandlers(services),
    ...memoryHandlers(services),
    ...organiseHandlers(services),
    ...providerHandlers(services),
    ...replyHandlers(services),
  });
}
