// Bundles a script of this folder and runs it on Electron's Node: node e2e/bench/run.js NAME [ARGUMENTS]
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { installElectron } from '../../build/setup/runtime.js';
import { run } from '../../build/setup/shell.js';

const [name, ...args] = process.argv.slice(2);
const home = mkdtempSync(join(tmpdir(), 'backscroll-home-'));
try {
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: join(import.meta.dirname, `${name}.ts`),
      outDir: home,
      rolldownOptions: {
        external: ['node-llama-cpp'],
        output: { entryFileNames: 'script.mjs', chunkFileNames: '[name]-[hash].mjs' },
      },
    },
  });
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(home, 'node_modules'), 'junction');
  const env = { PATH: process.env.PATH, HOME: home, ELECTRON_RUN_AS_NODE: '1' };
  run(installElectron(), [join(home, 'script.mjs'), ...args], { env, cwd: process.cwd() });
} finally {
  rmSync(home, { recursive: true, force: true });
}
