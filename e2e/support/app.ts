// What a test does outside the page: native menus and pickers, other windows, and processes.
import { type ElectronApplication, expect } from '@playwright/test';
import { composer } from './actions';

/** No test can click in the system's own file picker. */
export const answerPicker = (app: ElectronApplication, ...paths: string[]) =>
  app.evaluate(({ dialog }, filePaths) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
  }, paths);

export const clickMenuItem = (app: ElectronApplication, command: string) =>
  app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), command);

/** Waits until that window can be typed in. */
export async function pageOf(app: ElectronApplication, window: 'main' | 'quick-ask') {
  const find = () => app.windows().find((page) => page.url().endsWith(`#${window}`));
  await expect.poll(find).toBeDefined();
  await composer(find()).waitFor();
  return find();
}

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
