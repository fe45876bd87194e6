// Reads and writes chat files for the window, and keeps the index following them.

import { readFile } from 'node:fs/promises';
import { isEqual } from 'es-toolkit';
import type { ChatEdit } from '#shared/chat/edit';
import type { LibraryStatus } from '#shared/ipc/library';
import type { Organised, OrganiseStep } from '#shared/ipc/organise';
import { errorMessage } from '#shared/text';
import { chatToOpen } from '../chat/chat-to-open';
import {
  attachReply,
  attachWaitingReplies,
  recoverReplies,
  removeCheckpoint,
  writeCheckpoint,
} from '../chat/checkpoints';
import { forkInLibrary } from '../chat/fork';
import { projectFiles, setProjectFile } from '../chat/kept-files/project-files';
import { requestFor } from '../chat/request/request';
import { attachmentPath, storeAttachment } from '../library/attachments';
import { discardUnreadable, emptyTrash } from '../library/erase';
import type { Library } from '../library/library';
import { adoptLibrary, moveLibrary, tidyAfterMove } from '../library/move';
import { organiseChats } from '../library/organise';
import { createChat, editChat, readChat } from '../library/save';
import { deleteChats, listTrash, restoreChats, trashedIds } from '../library/trash';
import { followLibrary } from '../library/watch';
import { passMarksOn } from '../memory/mark-private';
import { mendPrivateProjects } from '../memory/private-projects';
import { memoryFunctions } from '../memory/worker-functions';
import { promptFunctions } from '../prompts/worker-functions';
import { releaseMemorySoon } from './release-memory';
import { type Remote, serve } from './serve';

export interface WriterCallbacks {
  changed(ids?: string[]): void;
  status(status: Partial<LibraryStatus>): void;
  moving(copied: number, total: number): void;
}

const functions = {
  follow(library: Library): void {
    followLibrary(library, {
      changed(ids) {
        void main.changed(ids);
        // A chat's file or the whole library may have come back. What fails waits for the next time.
        attachWaitingReplies(library, ids).catch(() => {});
        if (ids) return;
        mendPrivateProjects(library).catch(() => {});
        releaseMemorySoon();
      },
      indexing: (indexing) => main.status({ indexing }),
      problem: (error) => main.status({ problem: error === undefined ? undefined : errorMessage(error) }),
    });
  },
  recover: recoverReplies,
  create: createChat,
  read: readChat,
  projectFiles,
  setProjectFile,
  async edit(library: Library, id: string, edits: ChatEdit[]): Promise<void> {
    await editChat(library, id, edits);
    const set = edits.flatMap((edit) => (edit.type === 'set' ? edit.fields : []));
    if (set.length > 0)
      await passMarksOn(library, set.some((fields) => fields.private === false) ? [id] : []);
  },
  request: async (library: Library, id: string, prompt: string) =>
    requestFor(await readChat(library, id), prompt),
  inlineImage: async (library: Library, id: string, message: string, position: number) =>
    (await readChat(library, id)).messages.find((each) => each.id === message)?.images?.[position],
  saveAttachment: storeAttachment,
  readAttachment: ({ root }: Library, chat: string, file: string): Promise<Uint8Array> =>
    readFile(attachmentPath(root, chat, file)),
  ...promptFunctions,
  ...memoryFunctions,
  fork: forkInLibrary,
  chatToOpen,
  attachReply,
  writeCheckpoint,
  removeCheckpoint,
  async organiseChats(library: Library, steps: OrganiseStep[]): Promise<Organised> {
    const organised = await organiseChats(library, steps);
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
  restoreChats,
  trashedIds,
  listTrash,
  emptyTrash,
  discardUnreadable,
};

export type Writer = Remote<typeof functions>;

const main = serve<WriterCallbacks>(functions);
