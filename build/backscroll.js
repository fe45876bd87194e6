#!/usr/bin/env node
// The `backscroll` command. It needs node:sqlite with FTS5, so an older Node hands over to Electron's.
import module from 'node:module';
import { fileURLToPath } from 'node:url';

const cli = new URL('../out/main/cli.js', import.meta.url);

if (Number.parseInt(process.versions.node, 10) >= 24) {
  module.enableCompileCache();
  await import(cli.href);
} else {
  const { spawn } = await import('node:child_process');
  const electron = module.createRequire(import.meta.url)('electron');
  const child = spawn(electron, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], {
    stdio: 'inherit',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM']))
    process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
