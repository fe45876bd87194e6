import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{shared,electron,renderer}/**/*.test.{ts,tsx}'],
    setupFiles: ['build/vitest.setup.ts'],
    maxWorkers: 2,
    testTimeout: 60_000,
  },
});
