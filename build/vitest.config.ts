import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{shared,electron,renderer}/**/*.test.{ts,tsx}'],
    setupFiles: ['build/vitest.setup.ts', ...(process.env.WINEPREFIX ? ['build/vitest.wine.ts'] : [])],
    // Tests spend a third of their time waiting for the disk, git or a timer.
    maxWorkers: 3,
    testTimeout: 60_000,
  },
});
