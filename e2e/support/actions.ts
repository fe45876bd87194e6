import type { LLMock } from '@copilotkit/aimock';
import { expect, type Locator, type Page } from '@playwright/test';

export const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true });
export const composer = (page: Page) => page.getByRole('textbox', { name: 'Message' });
export const chatList = (page: Page) => page.getByRole('navigation', { name: 'Chats' });
export const slider = (page: Page) => page.getByRole('slider', { name: 'History focus' });
export const transcript = (page: Page) => page.getByRole('region', { name: 'Transcript' });

export async function openFromList(page: Page, title: string) {
  await chatList(page).getByRole('button', { name: title }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(title);
}

export async function send(page: Page, text: string) {
  // Until the last reply has ended the button is Stop, and Enter does nothing.
  await expect(button(page, 'Send')).toBeVisible();
  await composer(page).fill(text);
  await composer(page).press('Enter');
}

/** Sends a prompt and waits until the reply has been saved. */
export async function ask(page: Page, text: string, reply: string) {
  await send(page, text);
  await expect(transcript(page).getByRole('article', { name: 'You' }).last()).toHaveText(text);
  const last = transcript(page).getByRole('article').last();
  await expect(last).toHaveAccessibleName('Reply');
  await expect(last).toContainText(reply);
  await expect(button(page, 'Send')).toBeVisible();
}

export async function chooseFromMore(message: Locator, item: string) {
  await button(message, 'More').click();
  await message.page().getByRole('menuitem', { name: item }).click();
}

export async function openSettings(page: Page, tab: string) {
  await page.keyboard.press('ControlOrMeta+,');
  await page.getByRole('tab', { name: tab }).click();
}

/** Waits until the dialog has closed, because it hands the keyboard back as it does. */
export async function setContextSize(page: Page, tokens: string) {
  await button(page, 'Chat settings').click();
  await page.getByLabel('Context size').fill(tokens);
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog', { name: 'Chat settings' })).toBeHidden();
}

/** A drop as the system delivers it, with real files behind it. */
export async function dropFiles(page: Page, files: string[], at = { x: 120, y: 400 }) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', {
      type,
      ...at,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

export async function dropOnComposer(page: Page, files: string[]) {
  const { x, y } = await composer(page).boundingBox();
  await dropFiles(page, files, { x: x + 100, y: y + 10 });
}

/** The texts of the last request that ended with the given prompt. */
export function textsSent(model: LLMock, prompt: string) {
  const requests = model
    .getRequests()
    .map(({ body }) => ((body?.messages ?? []) as { content: unknown }[]).map(({ content }) => content));
  return requests.findLast((texts) => texts.at(-1) === prompt);
}
