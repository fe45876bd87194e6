// Loaded before the app, in its main thread and every worker. Notes each socket that Node opens.
const { appendFileSync } = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const threads = require('node:worker_threads');

const note = (entry) => appendFileSync(`${process.env.HOME}/sockets.jsonl`, `${JSON.stringify(entry)}\n`);
note({ thread: threads.threadId });

for (const [module, method] of [
  ['node:net', 'connect'],
  ['node:dgram', 'connect'],
  ['node:dgram', 'send'],
]) {
  const { prototype } = require(module).Socket;
  const original = prototype[method];
  prototype[method] = function (...args) {
    const [{ host, port, path }] = args.flat();
    note({ socket: path ?? `${host}:${port}` });
    return original.apply(this, args);
  };
}

if (threads.isMainThread) {
  threads.Worker = class extends threads.Worker {
    constructor(file, options) {
      super(file, { ...options, execArgv: ['--require', __filename] });
    }
  };
  syncBuiltinESMExports();
} else {
  const channel = new BroadcastChannel('crash');
  channel.onmessage = () => {
    throw new Error('A test asked for this crash.');
  };
  channel.unref();
}
