// Starts as the window does and reports what its index holds. Then it does what it is told until it is killed.

import { type EventEmitter, once } from 'node:events';
import { homedir } from 'node:os';
import { movePresets } from '../../electron/features/prompts/presets';
import { openLibraryAt } from '../../electron/hosts/library';
import { search } from '../../electron/search/search';
import { eraseWhatIsDue } from '../../electron/store/backups/erase-backups';
import { listChats } from '../../electron/store/index/list';
import { tidyAfterMove } from '../../electron/store/library/move';
import { reconcile } from '../../electron/store/library/reconcile';
import { vectorsOf } from '../../electron/store/meaning/vectors';
import { isPrivateChat } from '../../electron/store/privacy/privacy';
import { projectContext } from '../../electron/store/projects/projects';
import { settleProjects } from '../../electron/store/projects/reorganise';
import { recoverReplies } from '../../electron/store/replies/checkpoints';
import { randomId } from '../../electron/system/hash';
import { findHome } from '../../electron/system/home';
import type { Indexed } from './claims';
import { OPERATIONS } from './operations';

const library = await openLibraryAt(findHome());
await recoverReplies(library);
await tidyAfterMove(library);
await reconcile(library);
await library.locked(() => {});
const rows = () => listChats(library.index, {}, 0, -1);
// A chat has to be private even before a rename that was cut short is finished.
const wereOpen = rows().flatMap(({ id }) => (isPrivateChat(library, id) ? [] : id));
await settleProjects(library);
await movePresets(library);
await eraseWhatIsDue(library.home);

const { index } = library;
const vectors = vectorsOf(library);
const indexed: Indexed = {
  root: library.root,
  soundness: [index, vectors].map(
    (cache) => cache.get<{ integrity_check: string }>('PRAGMA integrity_check')?.integrity_check,
  ),
  unreadable: index.unreadableFiles(),
  chats: Object.fromEntries(
    rows().map(({ id, messages }) => [id, index.messages(id, 0, messages).map(({ content }) => content)]),
  ),
  open: rows().flatMap(({ id }) => (wereOpen.includes(id) || !isPrivateChat(library, id) ? id : [])),
  projects: Object.fromEntries(
    rows().map(({ id, project }) => [id, project ? JSON.stringify(projectContext(library, project)) : '']),
  ),
  vectors: vectors.all(
    `SELECT owner, length(bytes) IS 8 * length(signs) AS isWhole
     FROM passages FULL JOIN vectors ON passage = key`,
  ),
  found: process.argv.slice(2).filter((word) => search(index, `"${word}"`, {}, 1).total > 0),
};
process.send?.(indexed);

const [{ name, isOnce, watching }] = await once(process, 'message');
if (watching) (process as EventEmitter).emit('watch-flushes', watching);
const claim = (...made: unknown[]) => void process.send?.(made);
const word = () => `w${randomId()}`;
for (;;) {
  const started = performance.now();
  await OPERATIONS[name]({ library, folder: homedir(), word, claim });
  process.send?.(performance.now() - started);
  if (isOnce) await once(process, 'message');
}
