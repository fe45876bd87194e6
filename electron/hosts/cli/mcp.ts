import { once } from 'node:events';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { errorMessage } from '#shared/base/errors';
import { updateMirror } from '../../features/agents/mirror/update';
import { reconcile } from '../../store/library/reconcile';
import { followLibrary } from '../../store/library/watch';
import { findHome } from '../../system/home';
import { openLibraryAt } from '../library';
import { createServer, type ServerOptions } from '../mcp/server';
import { warn } from './output';

/** Serves until standard input closes, and then only finishes what it was asked. */
export async function mcpCommand(options: ServerOptions): Promise<void> {
  const library = await openLibraryAt(findHome());
  const unfinished = new Set<Promise<unknown>>();
  function tracked<Result>(work: Promise<Result>): Promise<Result> {
    const settled: Promise<unknown> = work.catch(() => {}).then(() => unfinished.delete(settled));
    unfinished.add(settled);
    return work;
  }

  // Until the watcher has caught up, and whenever it is in trouble, each call checks the files itself.
  let isFollowing = false;
  followLibrary(library, {
    problem(error) {
      isFollowing = error === undefined;
    },
  });
  const server = createServer(library, options, {
    run: (work) => tracked(library.withIndex(() => (isFollowing ? work() : reconcile(library).then(work)))),
    saved: () => void tracked(updateMirror(library).catch((error) => warn(errorMessage(error)))),
  });
  const closed = new Promise<void>((resolve) => {
    server.server.onclose = resolve;
  });
  await server.connect(new StdioServerTransport());

  await Promise.race([once(process.stdin, 'end'), closed]);
  do {
    await Promise.all(unfinished);
    await letOthersRun();
  } while (unfinished.size > 0);
  await new Promise((resolve) => process.stdout.write('', resolve));
  process.exit();
}
