import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Engine } from './engine';

export const GREETING = 'Scripted greetings to you.';

/** Returns the file's path. */
export function writeScriptedModel(folder) {
  const script = fileURLToPath(new URL('../../../build/scripted-model/write.js', import.meta.url));
  execFileSync(process.execPath, [script, folder]);
  return join(folder, 'scripted.gguf');
}

/**
 * Hugging Face on loopback, serving `bytes` as every model. Each request for the file takes the next of `faults`:
 * `cutAfter` or `stallAfter` so many bytes, `ignoresRange`, a `status`, or other `bytes`.
 */
export async function startHub(bytes) {
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  const hub = { faults: [], starts: [], requests: 0, size: bytes.length };
  const server = createServer(({ url, headers }, response) => {
    hub.requests++;
    if (url.includes('/manifests/')) {
      const ggufFile = { rfilename: 'model.gguf', size: hub.size, lfs: { sha256 } };
      return response.end(JSON.stringify(headers['user-agent'].includes('llama-cpp') ? { ggufFile } : {}));
    }
    if (url.endsWith('/resolve/main/model.gguf')) return response.writeHead(302, { location: '/cdn' }).end();
    const { cutAfter, stallAfter, ignoresRange, status, bytes: file = bytes } = hub.faults.shift() ?? {};
    if (status) return response.writeHead(status).end();
    const start = ignoresRange ? 0 : Number(/\d+/.exec(headers.range)[0]);
    hub.starts.push(start);
    const rest = file.subarray(start);
    response.writeHead(ignoresRange ? 200 : 206, {
      'content-type': 'application/octet-stream',
      'content-length': rest.length,
      ...(!ignoresRange && { 'content-range': `bytes ${start}-${file.length - 1}/${file.length}` }),
    });
    if ((cutAfter ?? stallAfter) === undefined) return response.end(rest);
    response.flushHeaders();
    response.write(rest.subarray(0, cutAfter ?? stallAfter));
    if (cutAfter !== undefined) response.socket.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(hub, {
    address: `http://127.0.0.1:${server.address().port}`,
    /** Cuts the connections that have stalled. */
    cut: () => server.closeAllConnections(),
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  });
}

/** The real llama.cpp, with only its process stood in for. */
export async function engineInThisThread() {
  const { serveEngine } = await import('./serve-engine');
  const processes = [];
  const engine = new Engine(() => {
    const { port1: ours, port2: its } = new MessageChannel();
    const life = new EventEmitter();
    const process = {
      /** An answer that is held back until Stop, so that a reply is endless however quick the machine is. */
      held: undefined,
      post(data) {
        if (data.m === 'stop') process.held?.resolve();
        ours.postMessage(data);
      },
      on: (hear) =>
        ours.on('message', async (data) => {
          if (data.t === 's') await process.held?.promise;
          hear(data);
        }),
      isAlive: true,
      onExit: (listener) => life.once('exit', listener),
      kill() {
        // The runner shares this thread, so it has to be told to stop.
        ours.postMessage({ t: 'q', m: 'stop', a: [] });
        ours.close();
        process.isAlive = false;
        life.emit('exit');
      },
    };
    serveEngine({ post: (data) => its.postMessage(data), on: (hear) => its.on('message', hear) });
    processes.push(process);
    return process;
  });
  return { engine, processes };
}
