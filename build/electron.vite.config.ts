import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      // Everything else is bundled: one file loads faster than a walk through node_modules.
      externalizeDeps: false,
      rolldownOptions: {
        // It finds its native files, and a script that tries them, beside its own.
        external: ['node-llama-cpp'],
        input: {
          main: 'electron/main/entry.ts',
          cli: 'electron/cli/cli.ts',
          'engine-process': 'electron/embedded/engine-process.ts',
          'agents-worker': 'electron/workers/agents-worker.ts',
          'reader-worker': 'electron/workers/reader-worker.ts',
          'writer-worker': 'electron/workers/writer-worker.ts',
          'document-worker': 'electron/workers/document-worker.ts',
          'export-worker': 'electron/workers/export-worker.ts',
          'import-worker': 'electron/workers/import-worker.ts',
          'index-worker': 'electron/workers/index-worker.ts',
          'capture-worker': 'electron/workers/capture-worker.ts',
          'sync-worker': 'electron/workers/sync-worker.ts',
        },
        // One flat folder, so that any chunk finds a worker beside itself.
        output: { format: 'es', entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      rolldownOptions: {
        input: { preload: 'electron/preload/preload.ts' },
        // A sandboxed preload cannot be an ES module.
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), tailwind()],
    // Otherwise `npm run dev` finds the dependencies a few at a time, and reloads the window for each few.
    optimizeDeps: { entries: 'index.html' },
    build: { minify: true, chunkSizeWarningLimit: 2000, rolldownOptions: { input: 'renderer/index.html' } },
  },
});
