// Starts as the window does and reports what its index holds. Then it does what it is told until it is killed.

import { once } from 'node:events';
import { homedir } from 'node:os';
import { openLibraryAt } from '../../electron/hosts/library';
import { search } from '../../electron/search/search';
import { listChats } from '../../electron/store/index/list';
import { tidyAfterMove } from '../../electron/store/library/move';
import { reconcile } from '../../electron/store/library/reconcile';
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

const { index } = library;
const indexed: Indexed = {
  root: library.root,
  soundness: index.get<{ integrity_check: string }>('PRAGMA integrity_check')?.integrity_check,
  unreadable: index.unreadableFiles(),
  chats: Object.fromEntries(
    listChats(index, {}, 0, -1).map(({ id, messages }) => [
      id,
      index.messages(id, 0, messages).map(({ content }) => content),
    ]),
  ),
  found: process.argv.slice(2).filter((word) => search(index, `"${word}"`, {}, 1).total > 0),
};
process.send?.(indexed);

const [name] = await once(process, 'message');
const claim = (...made: unknown[]) => void process.send?.(made);
const word = () => `w${randomId()}`;
for (;;) {
  const started = performance.now();
  await OPERATIONS[name]({ library, folder: homedir(), word, claim });
  process.send?.(performance.now() - started);
}
