import { LLMock } from '@copilotkit/aimock';
import { test as base, expect } from '@playwright/test';
import { startDesktop, startDisplay } from './display';
import { User } from './user';

interface Fixtures {
  user: User;
  /** A model server on loopback, which the user's environment points to. */
  model: LLMock;
  desktop: Awaited<ReturnType<typeof startDesktop>>;
}

export const test = base.extend<Fixtures, { display: { DISPLAY?: string } }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const display = await startDisplay();
      await use(display.env);
      display.stop();
    },
    { scope: 'worker' },
  ],
  async user({ display }, use) {
    const user = new User(display);
    await use(user);
    await user.leave();
    expect(user.pageErrors).toEqual([]);
  },
  async model({ user }, use) {
    const model = await LLMock.create({ host: '127.0.0.1', port: 0 });
    Object.assign(user.env, { OPENAI_API_KEY: 'test-key', OPENAI_BASE_URL: `${model.url}/v1` });
    await use(model);
    await user.leave();
    await model.stop();
  },
  async desktop({ user }, use) {
    base.skip(process.platform !== 'linux', 'The scripted desktop is X11.');
    const desktop = await startDesktop(user.env);
    Object.assign(user.env, desktop.env);
    await use(desktop);
    await user.leave();
    desktop.stop();
  },
});

export { expect };
