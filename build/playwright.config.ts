import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: '../e2e',
  projects: [
    { name: 'e2e', testMatch: '*.spec.ts' },
    { name: 'screenshots', testMatch: '*.shot.ts' },
    { name: 'installs', testMatch: '*.install.ts', timeout: 900_000, use: { actionTimeout: 60_000 } },
    { name: 'agents', testMatch: '*.live.ts', timeout: 300_000 },
    { name: 'bench', testMatch: '*.bench.ts', timeout: 900_000, use: { actionTimeout: 90_000 } },
  ],
  outputDir: '../test-results',
  forbidOnly: Boolean(process.env.CI),
  // On Linux each worker has a display of its own; elsewhere they would fight over the keyboard.
  workers: process.platform === 'linux' ? 2 : 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
});
