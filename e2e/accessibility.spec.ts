import { expectAccessible } from './support/accessibility';
import { slider, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing in ${colorScheme}`, async ({ user }) => {
    const id = await user.haveChat('Code', ['One?', 'One.', 'Two?', '```js\nconst two = "2"; // two\n```']);
    const { page } = await user.launch('--session', id);
    await page.emulateMedia({ colorScheme });

    await slider(page).press('ArrowRight');
    await expect(transcript(page)).toContainText('const two');
    await expectAccessible(page);
    for (const [key, name] of [
      ['k', 'Search'],
      [',', 'Settings'],
    ]) {
      await page.keyboard.press(`ControlOrMeta+${key}`);
      await expect(page.getByRole('dialog', { name })).toBeVisible();
      await expectAccessible(page);
      await page.keyboard.press('Escape');
    }
  });
}
