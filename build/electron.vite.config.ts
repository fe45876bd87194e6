import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { bundledApart, languagesApart, mainProcess } from './bundling';

const workers = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [`${name}-worker`, `electron/hosts/workers/${name}-worker.ts`]));

export default defineConfig({
  main: {
    define: { BUILT_AT: Date.now() },
    plugins: [
      languagesApart(),
      bundledApart('cli', { cli: 'electron/hosts/cli/cli.ts' }),
      bundledApart('reader', workers('reader')),
      bundledApart('jobs', {
        'engine-process': 'electron/hosts/workers/engine-process.ts',
        'meaning-process': 'electron/hosts/workers/meaning-process.ts',
        ...workers(
          'writer',
          'agents',
          'backup',
          'document',
          'export',
          'import',
          'index',
          'capture',
          'sync',
          'trash',
        ),
      }),
    ],
    build: {
      // Everything else is bundled: one file loads faster than a walk through node_modules.
      externalizeDeps: false,
      rolldownOptions: mainProcess('electron/hosts/main'),
    },
  },
  preload: {
    build: {
      rolldownOptions: {
        input: { preload: 'electron/hosts/preload/preload.ts' },
        // A sandboxed preload cannot be an ES module.
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), tailwind()],
    // So that the diagrams' worker loads only the kinds that it meets.
    worker: { format: 'es' },
    // Otherwise `npm run dev` finds the dependencies a few at a time, and reloads the window for each few.
    optimizeDeps: { entries: 'index.html' },
    build: { minify: true, chunkSizeWarningLimit: 2000, rolldownOptions: { input: 'renderer/index.html' } },
  },
});
