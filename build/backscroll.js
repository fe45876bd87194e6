#!/usr/bin/env node
// The `backscroll` command. It needs node:sqlite with FTS5, so an older Node hands over to Electron's.
import module from 'node:module';
import { fileURLToPath } from 'node:url';

const cli = new URL('../out/main/cli.js', import.meta.url);
// The launcher that hooks run falls back on this Node.
if (!process.versions.electron) process.env.BACKSCROLL_NODE = process.execPath;

if (Number.parseInt(process.versions.node, 10) >= 24) {
  module.enableCompileCache();
  await import(cli.href);
} else {
  const { spawn } = await import('node:child_process');
  const { installElectron } = await import('./setup/runtime.js');
  const electron = await Promise.resolve()
    .then(installElectron)
    .catch((error) => {
      console.error(error.message);
      process.exit(1);
    });
  const child = spawn(electron, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], {
    stdio: 'inherit',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM']))
    process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
