import { defineConfig } from '@playwright/test';
import { shellLaunchOptions } from './tools/chromium.js';

export default defineConfig({
  testDir: 'tests',
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  // Generous, so that a loaded machine is slow and not wrong.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  // Each browser's worker would download the whole client. The tests of offline play and of push allow it.
  use: { launchOptions: shellLaunchOptions, actionTimeout: 30_000, serviceWorkers: 'block' },
});
