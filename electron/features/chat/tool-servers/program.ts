import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once as nextEvent } from 'node:events';
import { delimiter } from 'node:path';
import { Transform } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
// @ts-expect-error It comes without types.
import crossSpawn from 'cross-spawn';
import { once, withTimeout } from 'es-toolkit';
import { shellEnv } from 'shell-env';
import { coded } from '#shared/base/errors';
import type { ServerPlace } from '#shared/tool-servers';
import { expandTilde } from '../../../system/home';

const SHELL_PATIENCE_MS = 5000;

/**
 * Waits for its input to close, as it does however the app ends, then ends a process group. A server is often a
 * grandchild, behind npx or uvx, and need not notice that its own input has closed.
 */
const WATCHDOG = 'read _; kill -TERM "-$0" && sleep 2 && kill -KILL "-$0"';

/**
 * The same for Windows, where a process's descendants can be found only while it lives. So this script is the
 * server's parent: it outlasts the app, passes its input on, and ends the whole tree once that closes.
 */
const KEEPER = `
  const { command, args, options } = JSON.parse(process.env.BACKSCROLL_SERVER);
  const server = child_process.spawn(command, args, { ...options, windowsHide: true });
  server.stdout.pipe(process.stdout);
  server.stderr.pipe(process.stderr);
  for (const stream of [process.stdin, process.stdout, process.stderr, server.stdin]) stream.on('error', () => {});
  server.on('close', (code) => process.exit(code));
  process.stdin.on('data', (bytes) => server.stdin.write(bytes)).on('close', () => server.stdin.end());
  process.stdin.on('close', () => setTimeout(() => {
    if (server.exitCode === null)
      child_process.spawnSync('taskkill', ['/T', '/F', '/PID', server.pid], { windowsHide: true });
    process.exit(1);
  }, 2000));`;

function spawnKept(
  command: string,
  args: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
  notFound: Error,
): ChildProcessWithoutNullStreams {
  // It finds the program, and quotes for cmd.exe if that is a script such as npx.cmd.
  const parsed = crossSpawn._parse(command, args, options);
  if (!parsed.file) throw notFound;
  const env = {
    ...getDefaultEnvironment(),
    ELECTRON_RUN_AS_NODE: '1',
    BACKSCROLL_SERVER: JSON.stringify(parsed),
  };
  return spawn(process.execPath, ['-e', KEEPER], {
    cwd: options.cwd,
    env,
    detached: true,
    windowsHide: true,
  });
}

/** An app that was started from a launcher lacks what the user's shell adds, which is where npx and uvx live. */
const searchPath = once(async (): Promise<string> => {
  const shell = await withTimeout(() => shellEnv(), SHELL_PATIENCE_MS).catch(() => undefined);
  return [shell?.PATH, process.env.PATH].filter(Boolean).join(delimiter);
});

/** Starts a server with the few variables that any program needs, and its own. Closing the transport ends it. */
export async function startProgram(
  place: Extract<ServerPlace, { command: string }>,
  variables: Record<string, string>,
  maxBufferSize: number,
  log: (text: string) => void,
): Promise<Transport> {
  const [command, args, cwd] = [
    expandTilde(place.command),
    place.args.map(expandTilde),
    expandTilde(place.cwd ?? '~'),
  ];
  const env = { ...getDefaultEnvironment(), PATH: await searchPath(), ...variables };
  const notFound = coded('programNotFound', { command, detail: place.cwd ? ' or its folder' : '' });
  const isWindows = process.platform === 'win32';
  const server = isWindows
    ? spawnKept(command, args, { cwd, env }, notFound)
    : spawn(command, args, { cwd, env, detached: true });
  await nextEvent(server, 'spawn').catch((error) => {
    throw error.code === 'ENOENT' ? notFound : error;
  });
  const watchdog = isWindows
    ? server
    : spawn('/bin/sh', ['-c', WATCHDOG, String(server.pid)], {
        env: { PATH: await searchPath() },
        detached: true,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
  server.stderr.setEncoding('utf8').on('data', log);
  for (const source of new Set([server.stdin, watchdog, watchdog.stdin]))
    source.on('error', ({ message }: Error) => log(`${message}\n`));

  const output = server.stdout.pipe(wholeLines(maxBufferSize));
  // Despite its name, this speaks the protocol over any two streams.
  const transport = new StdioServerTransport(output, server.stdin, { maxBufferSize });
  const end = once(() => {
    server.stdin.destroy();
    watchdog.stdin.destroy();
  });
  transport.onclose = () => {
    server.stdout.destroy();
    end();
  };
  server.once('exit', end).once('close', (code, signal) => {
    log(`The server ended with ${signal ?? `code ${code}`}.\n`);
    void transport.close();
  });
  return transport;
}

/**
 * Holds bytes back until a line ends, or until there are more than `most`. The SDK copies all that it has of a
 * message whenever more comes, which for megabytes in a pipe's small pieces blocks the main thread for seconds.
 */
export function wholeLines(most: number): Transform {
  let held: Buffer[] = [];
  let size = 0;
  return new Transform({
    transform(bytes: Buffer, _encoding, done) {
      held.push(bytes);
      size += bytes.length;
      if (size > most || bytes.includes('\n')) {
        this.push(Buffer.concat(held));
        held = [];
        size = 0;
      }
      done();
    },
  });
}
