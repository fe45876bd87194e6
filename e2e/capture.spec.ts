import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claude, codex, fakeKey, jsonl } from '../electron/formats/agents/test-support';
import { expectAccessible } from './support/accessibility';
import { transcript } from './support/actions';
import { clickMenuItem } from './support/app';
import { expect, test } from './support/fixtures';

test('the hook saves a reply that is written after it ran, with the app closed', async ({ user }) => {
  test.skip(process.platform === 'win32', 'The hook is run through sh.');
  const home = join(user.home, "it's $(a) `home`");
  user.env.BACKSCROLL_HOME = home;
  await user.json('capture', 'enable', 'claude-code');
  const { command } = JSON.parse(readFileSync(join(user.folder, '.claude/settings.json'), 'utf8')).hooks
    .Stop[0].hooks[0];
  // The agent's environment knows nothing of Backscroll's home.
  const runHook = (input: string) => {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command], {
      input,
      env: { HOME: user.folder, PATH: user.env.PATH },
    });
    expect([status, `${stdout}${stderr}`]).toEqual([0, '']);
  };

  // As after a move: the launcher is stale until any command runs.
  writeFileSync(join(home, 'state/bin/backscroll'), '#!/bin/sh\nexec /moved/away\n');
  runHook('{}');
  await user.json('list');
  runHook('not JSON');

  const path = user.write(
    '.claude/projects/shop/a.jsonl',
    jsonl(claude.user(`Use ${fakeKey()}`), claude.reply('Looking.')),
  );
  runHook(JSON.stringify({ transcript_path: '~/.claude/projects/shop/a.jsonl' }));
  const saved = (text: string) => () =>
    user.filesHolding(text, join(home, 'library')).filter((file) => file.endsWith('.json'));
  await expect.poll(saved('Looking.')).toHaveLength(1);
  appendFileSync(path, jsonl(claude.reply('Finished.')));
  await expect.poll(saved('Finished.')).toHaveLength(1);
  expect(await user.json('list')).toMatchObject([
    { title: 'Use [redacted]', agent: 'claude-code', messages: 2 },
  ]);
  expect(user.filesHolding(fakeKey())).toEqual([]);
});

test('capture is set up in the window, follows live, and obeys the command line', async ({ user }) => {
  const rollout = (id: string, cwd: string) =>
    user.write(
      `.codex/sessions/2027/01/02/rollout-${id}.jsonl`,
      jsonl(
        codex.header(id, { cwd }),
        codex.event('user_message', `Tidy ${id}`),
        codex.event('agent_message', 'Tidied.'),
      ),
    );
  const path = rollout('routes', '/work/api');
  rollout('payroll', '/work/client');
  const { app, page } = await user.launch();
  await clickMenuItem(app, 'import-page');
  const card = page.getByRole('region', { name: 'Codex' });
  await card.getByRole('button', { name: 'Set up' }).click();
  await card.getByRole('checkbox', { name: '/work/client' }).uncheck();
  await card.getByRole('button', { name: 'Turn on' }).click();
  await expect(card).toContainText('2 sessions on this computer · 1 chat saved');
  await expectAccessible(page);
  await user.json('capture', 'disable', 'codex');
  await expect(card.getByRole('button', { name: 'Turn on' })).toBeVisible();
  await user.json('capture', 'enable', 'codex');
  await expect(card.getByRole('button', { name: 'Turn off' })).toBeVisible();
  await page.keyboard.press('Escape');

  await user.run(['--chat', 'Tidy routes'], { withDisplay: true });
  await expect(transcript(page)).toContainText('Tidied.');
  appendFileSync(path, jsonl(codex.event('agent_message', 'Tests pass.')));
  await expect(transcript(page)).toContainText('Tests pass.');
  expect(user.filesHolding('Tidy payroll')).toEqual([]);

  const resume = page.getByRole('button', { name: 'Resume in Codex' });
  await resume.click();
  await expect(page.getByRole('dialog', { name: 'Resume' })).toContainText(
    'cd /work/api && codex resume routes',
  );
  await page.keyboard.press('Escape');
  rmSync(path);
  await resume.click();
  await expect(page.getByRole('dialog', { name: 'Resume' })).toContainText('no longer has this session');
  await page.getByRole('button', { name: 'Copy hand-over' }).click();
  await expect(page.getByText('Copied the hand-over')).toBeVisible();
  await page.getByRole('textbox', { name: 'Message' }).press('ControlOrMeta+v');
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue(/## User\n\nTidy routes/);
});

test('the window tells of a saved chat that capture has made private', async ({ user }) => {
  const path = user.write(
    '.claude/projects/shop/a.jsonl',
    jsonl(claude.command('greet'), claude.reply('Hello.')),
  );
  await user.json('capture', 'enable', 'claude-code');
  appendFileSync(path, jsonl(claude.user('private chat: my pay'), claude.reply('Noted.')));
  const { app, page } = await user.launch();
  await expect(page.getByText(/made 1 saved chat private.*See Import/).first()).toBeAttached();
  await clickMenuItem(app, 'import-page');
  const card = page.getByRole('region', { name: 'Claude Code' });
  await card.getByText('made 1 saved chat private').click();
  await card.getByRole('button', { name: '/greet' }).click();
  await expect(card).toBeHidden();
  await expect(transcript(page)).toContainText('Hello.');
  expect(user.filesHolding('my pay', user.home)).toEqual([]);
});
