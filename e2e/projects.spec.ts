import { expectAccessible } from './support/accessibility';
import { ask, button, chatList, composer, dropFiles, textsSent } from './support/actions';
import { answerPicker, clickMenuItem } from './support/app';
import { expect, test } from './support/fixtures';

test('a chat begun on a project’s page, under its filter or with --project has all of it at once', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Done.' });
  await user.haveChat('Loose ends', ['Hi', 'Hello']);
  await user.haveChat('Odd jobs', ['Ho', 'Hello']);
  let { app, page } = await user.launch();
  const heading = () => page.getByRole('heading', { level: 1 });
  await button(page, 'New project').click();
  await page.getByRole('combobox', { name: 'Name' }).fill('My Flat');
  await page.keyboard.press('Enter');
  await expect(heading()).toHaveText('My Flat');
  await page.getByRole('checkbox', { name: 'Private project' }).click();
  await page.getByRole('textbox', { name: 'Edit Instructions' }).fill('Answer in Dutch.');
  await answerPicker(app, user.write('lease.txt', 'The deposit is 900.'));
  await button(page, 'Add files…').click();
  await expect(page.getByRole('region', { name: 'Files' })).toContainText('lease.txt');
  await button(page, 'Default model').click();
  await page.getByRole('combobox', { name: 'Find a model' }).fill('flat-model');
  await page.getByRole('option', { name: 'flat-model' }).click();
  await expect(button(page, 'Model: flat-model')).toBeVisible();
  await expectAccessible(page);

  async function expectInProject(prompt: string) {
    await ask(page, prompt, 'Done.');
    expect(textsSent(model, prompt)[0]).toMatch(/Answer in Dutch.*The deposit is 900/s);
    expect(model.getRequests().at(-1).body.model).toBe('flat-model');
  }
  await expectInProject('From the page');
  await button(page, 'Project').click();
  await page.getByRole('option', { name: 'My Flat' }).click();
  await page.keyboard.press('ControlOrMeta+n');
  await expect(page.getByText('New chat in My Flat, which is private')).toBeVisible();
  await expectInProject('Under the filter');

  await app.close();
  ({ app, page } = await user.launch('--project', 'my-flat', '--no-memory'));
  await expect(page.getByText('New chat in My Flat')).toBeVisible();
  await expectInProject('From the command line');
  expect(await user.json('project', 'list')).toEqual([{ name: 'My Flat', private: true, chats: 3 }]);

  const row = page.getByRole('region', { name: 'Projects' }).getByRole('button', { name: 'My Flat' });
  await chatList(page).getByRole('button', { name: 'Loose ends' }).dragTo(row);
  await expect(row).toContainText('4');
  await clickMenuItem(app, 'library');
  await page.getByRole('row', { name: 'Odd jobs' }).dragTo(row);
  await expect(row).toContainText('5');
  await page.getByRole('main').getByPlaceholder(/./).fill('project:my-flat');
  await page.keyboard.press('ControlOrMeta+n');
  await expect(page.getByText('New chat in My Flat')).toBeVisible();
  await row.click();
  await composer(page).fill('Not sent yet');
  await button(page, 'Project actions').click();
  await page.getByRole('menuitem', { name: 'Rename or merge…' }).click();
  await page.getByRole('combobox', { name: 'Name' }).fill('Home');
  await button(page, 'Rename').click();
  await expect(heading()).toHaveText('Home');
  await expect(composer(page)).toHaveValue('Not sent yet');
  await button(page, 'Undo').first().click();
  await expect(heading()).toHaveText('My Flat');
  expect(await user.json('project', 'rename', 'my_flat', 'Flat')).toEqual([
    { name: 'Flat', private: true, chats: 5 },
  ]);
});

test('after an import, the set-up that it found is named, kept or dropped', async ({ user }) => {
  const chat = {
    uuid: 'c',
    name: 'Beans',
    project_uuid: 'p',
    chat_messages: [{ sender: 'human', text: 'Hi' }],
  };
  const docs = [{ uuid: 'd', filename: 'beds.md', content: 'Four beds.' }];
  user.write('export/conversations.json', [chat]);
  user.write('export/projects.json', [
    { uuid: 'p', name: 'Allotment', prompt_template: 'Use metres.', docs },
  ]);
  user.write('export/memories.json', [{ conversations_memory: 'Lives by the sea.' }]);
  const { page } = await user.launch();
  await dropFiles(page, [`${user.folder}/export`]);
  await button(page, 'Choose what to keep…').click();
  await page.getByRole('checkbox', { name: 'Memory' }).uncheck();
  await page.getByRole('textbox', { name: 'Name of Allotment' }).fill('Garden');
  await expectAccessible(page);
  await button(page, 'Keep what is ticked').click();
  await page.getByRole('region', { name: 'Projects' }).getByRole('button', { name: 'Garden' }).click();
  await expect(page.getByRole('textbox', { name: 'Edit Instructions' })).toHaveValue('Use metres.');
  await expect(page.getByRole('region', { name: 'Files' })).toContainText('beds.md');
  await expect(page.getByRole('region', { name: 'Its chats' })).toContainText('Beans');
  expect(user.filesHolding('by the sea')).toEqual([]);
});

test('a private project’s large folder is searched, for a temporary chat too, and it is archived and deleted', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Done.' });
  const history = [{ role: 'user', content: 'Hi' }];
  await user.json(
    'import',
    user.write('Rent.json', { title: 'Rent', project: 'Flat', tags: ['wip'], history }),
  );
  await user.haveChat('Other', ['Ho', 'Hello']);
  const filler = 'The committee met again and nothing was decided.\n'.repeat(3000);
  user.write('papers/minutes.txt', `${filler}The boiler was serviced in March.\n${filler}`);
  user.write('papers/.gitignore', 'codes.txt');
  user.write('papers/codes.txt', 'The boiler room opens with 4711.');
  const { app, page } = await user.launch();
  const row = page.getByRole('region', { name: 'Projects' }).getByRole('button', { name: 'Flat' });
  await row.click();
  await page.getByRole('checkbox', { name: 'Private project' }).click();
  await answerPicker(app, `${user.folder}/papers`);
  await button(page, 'Add a folder…').click();
  await expect(page.getByRole('region', { name: 'Files' })).toContainText('papers');
  await composer(page).fill('Who saw to the boiler, quokka?');
  await clickMenuItem(app, 'inspect');
  await page.getByText('searched: 1 passage').click();
  await expect(page.getByRole('dialog')).toContainText('serviced in March');
  await page.keyboard.press('Escape');

  await clickMenuItem(app, 'temporary-chat');
  await expect(page.getByRole('checkbox', { name: 'Private project' })).toBeHidden();
  await ask(page, 'Who saw to the boiler, quokka?', 'Done.');
  const [system] = textsSent(model, 'Who saw to the boiler, quokka?');
  expect([system.includes('serviced in March'), system.includes('4711')]).toEqual([true, false]);
  await expect.poll(() => user.filesHolding('quokka')).toEqual([]);

  await clickMenuItem(app, 'library');
  await button(page, 'Kind').click();
  await page.getByRole('menuitem', { name: 'Private' }).click();
  await expect(page.getByRole('main').getByText('1 of 2 chats')).toBeVisible();
  await expect(page.getByRole('row', { name: 'Rent' }).getByRole('img', { name: 'Private' })).toBeVisible();

  const filters = page.getByRole('group', { name: 'Filter the list' });
  await button(filters, 'Tag').click();
  await page.getByRole('option', { name: 'wip' }).click();
  await button(filters, 'Tag: wip').click();
  await button(page, 'Rename or merge…').click();
  await page.getByRole('combobox', { name: 'Name' }).fill('Entwürfe/2');
  await page.keyboard.press('Enter');
  await expect(button(filters, 'Tag: Entwürfe/2')).toBeVisible();
  await expect(chatList(page)).toContainText('Rent');

  await row.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Archive' }).click();
  await expect(row).toBeHidden();
  await button(page, 'Show all 1').click();
  await row.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Delete project' }).click();
  await expect(row).toBeHidden();
  await button(page, 'Undo').first().dblclick();
  await expect(row).toHaveAccessibleName('Flat, private, archived');
  await expect(row).toContainText('1');
});
