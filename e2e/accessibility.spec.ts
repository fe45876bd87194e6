import AxeBuilder from '@axe-core/playwright';
import { slider, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing in ${colorScheme}`, async ({ user }) => {
    const id = await user.haveChat('Code', ['One?', 'One.', 'Two?', '```js\nconst two = "2"; // two\n```']);
    const { page } = await user.launch('--session', id);
    await page.emulateMedia({ colorScheme });
    const violations = async () =>
      (await new AxeBuilder({ page }).setLegacyMode().analyze()).violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html }) => `${id}: ${html}`),
      );

    await slider(page).press('ArrowRight');
    await expect(transcript(page)).toContainText('const two');
    expect(await violations()).toEqual([]);
    for (const [key, name] of [
      ['k', 'Search'],
      [',', 'Settings'],
    ]) {
      await page.keyboard.press(`ControlOrMeta+${key}`);
      await expect(page.getByRole('dialog', { name })).toBeVisible();
      expect(await violations()).toEqual([]);
      await page.keyboard.press('Escape');
    }
  });
}
