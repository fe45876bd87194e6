// Reads and writes chat files for the window, and keeps the index following them.

import { debounce, isEqual } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import type { LibraryStatus } from '#shared/ipc/library';
import type { Organised, OrganiseStep } from '#shared/ipc/organise';
import { chatToOpen } from '../../features/chat/chat-to-open';
import { memoryFunctions } from '../../features/memory/worker-functions';
import { projectFunctions } from '../../features/projects/worker-functions';
import { promptFunctions } from '../../features/prompts/history';
import { chatWrites } from '../../store/chat-store';
import { discardUnreadable, emptyTrash, eraseChats } from '../../store/library/erase';
import type { Library } from '../../store/library/library';
import { adoptLibrary, moveLibrary, tidyAfterMove } from '../../store/library/move';
import { readChat } from '../../store/library/save';
import { followLibrary } from '../../store/library/watch';
import { mendPrivateProjects } from '../../store/notes/private-projects';
import { passMarksOn } from '../../store/privacy/mark-private';
import { privateIds } from '../../store/privacy/privacy';
import { moveChats, settleProjects } from '../../store/projects/reorganise';
import {
  attachWaitingReplies,
  recoverReplies,
  removeCheckpoint,
  writeCheckpoint,
} from '../../store/replies/checkpoints';
import { deleteChats, restoreChats } from '../../store/trash/trash';
import type { Remote } from '../../system/thread';
import { releaseMemorySoon } from './release-memory';
import { serve } from './serve';

export interface WriterCallbacks {
  status(status: Partial<LibraryStatus>): void;
  moving(copied: number, total: number): void;
}

const SETTLE_PROJECTS_MS = 500;

const functions = {
  follow(library: Library): void {
    // Once things are quiet, so that it does not repeat a rename that is under way.
    const settleSoon = debounce(() => settleProjects(library).catch(() => {}), SETTLE_PROJECTS_MS);
    library.feed.on('change', (change) => {
      settleSoon();
      if (change.type === 'lists') return;
      // A chat's file or the whole library may have come back. What fails waits for the next time.
      attachWaitingReplies(library, change.type === 'chats' ? change.ids : undefined).catch(() => {});
      if (change.type !== 'everything') return;
      mendPrivateProjects(library).catch(() => {});
      releaseMemorySoon();
    });
    followLibrary(library, {
      indexing: (indexing) => main.status({ indexing }),
      problem: (error) => main.status({ problem: error === undefined ? undefined : errorMessage(error) }),
    });
  },
  recover: recoverReplies,
  ...chatWrites,
  ...projectFunctions,
  inlineImage: async (library: Library, id: string, message: string, position: number) =>
    (await readChat(library, id)).messages.find((each) => each.id === message)?.images?.[position],

  ...promptFunctions,
  ...memoryFunctions,

  chatToOpen,
  privateIds,
  writeCheckpoint,
  removeCheckpoint,
  async organiseChats(library: Library, steps: OrganiseStep[]): Promise<Organised> {
    const organised = await moveChats(library, steps);
    const unmarking = steps.filter(({ change }) => isEqual(change, { mark: 'private', on: false }));
    await passMarksOn(
      library,
      unmarking.flatMap(({ ids }) => ids),
    );
    return organised;
  },
  moveLibrary: (library: Library, folder: string): Promise<number> =>
    moveLibrary(library, folder, (copied, total) => void main.moving(copied, total)),
  adoptLibrary,
  tidyAfterMove,
  deleteChats,
  async restoreChats(library: Library, ids: string[]): Promise<void> {
    await restoreChats(library, ids);
    await (await import('../../features/projects/folders')).gatherSessions(library);
  },
  eraseChats,
  emptyTrash,
  discardUnreadable,
};

export type Writer = Remote<typeof functions>;

const main = serve<WriterCallbacks>(functions, { tellsAsItGoes: true });
