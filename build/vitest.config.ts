import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{shared,electron,renderer}/**/*.test.{ts,tsx}'],
    setupFiles: ['build/vitest.setup.ts', ...(process.env.WINEPREFIX ? ['build/vitest.wine.ts'] : [])],
    maxWorkers: 2,
    testTimeout: 60_000,
  },
});
