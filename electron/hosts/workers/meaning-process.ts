// The entry of the embedding model's process. It knows nothing of the library, and ends with its parent.

import { constants, setPriority } from 'node:os';
import { createBirpc } from 'birpc';
import { Embedder } from '../../models/meaning/embedder';
import type { EmbeddingModel } from '../../models/meaning/model-process';

const [folder = '', priority] = process.argv.slice(2);
// Before any thread starts, since on Linux each has its own.
if (priority === 'low') setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
const embedder = new Embedder(folder);
const functions: EmbeddingModel = {
  prepare: () => embedder.prepare(),
  embed: (text) => embedder.embed(text),
};
createBirpc(functions, {
  post: (message) => process.send?.(message),
  on: (listener) => process.on('message', listener),
});
// An ordinary exit would wait for the texts in hand.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
