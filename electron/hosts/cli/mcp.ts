import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { errorMessage } from '#shared/base/errors';
import { updateMirror } from '../../features/agents/mirror/update';
import { reconcile } from '../../store/library/reconcile';
import { followLibrary } from '../../store/library/watch';
import { findHome } from '../../system/home';
import { openLibraryAt } from '../library';
import { createServer, type ServerHost, type ServerOptions } from '../mcp/server';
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
  const host: ServerHost = {
    run: (work) => tracked(library.withIndex(() => (isFollowing ? work() : reconcile(library).then(work)))),
    saved: () => void tracked(updateMirror(library).catch((error) => warn(errorMessage(error)))),
  };
  // The SDK drops unanswered requests when its input ends, so it is not shown the end.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input);
  serveStdio(() => createServer(library, options, host), { transport });
  const { onclose } = transport;
  const closed = new Promise<void>((resolve) => {
    transport.onclose = () => resolve(onclose?.());
  });

  await Promise.race([once(process.stdin, 'end'), closed]);
  do {
    await Promise.all(unfinished);
    await letOthersRun();
  } while (unfinished.size > 0);
  await new Promise((resolve) => process.stdout.write('', resolve));
  process.exit();
}
