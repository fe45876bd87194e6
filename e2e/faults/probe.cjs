// Loaded before the app, in its main thread and every worker. Notes each socket that Node opens, and
// crashes where a test asks it to.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const threads = require('node:worker_threads');

const note = (entry) => fs.appendFileSync(`${process.env.HOME}/sockets.jsonl`, `${JSON.stringify(entry)}\n`);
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

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  if (to.includes('chats') && fs.existsSync(`${process.env.HOME}/die-before-rename`)) {
    process.kill(process.pid, 'SIGKILL');
    // The signal may take a moment to reach this thread.
    for (;;);
  }
  renameSync(from, to);
};

if (threads.isMainThread) {
  threads.Worker = class extends threads.Worker {
    constructor(file, options) {
      super(file, { ...options, execArgv: ['--require', __filename] });
    }
  };
} else {
  const channel = new BroadcastChannel('crash');
  channel.onmessage = () => {
    throw new Error('A test asked for this crash.');
  };
  channel.unref();
}
syncBuiltinESMExports();
