import { exec } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { claude, jsonl } from '../../electron/formats/agents/test-support';
import { ask, transcript } from '../support/actions';
import { expect, test } from '../support/fixtures';

const ROUNDS = 3;

/** Like an editor, it takes no lock, and reloads a file that has changed under it. */
function editByHand(path: string, change: (chat: Record<string, unknown>) => void) {
  for (;;) {
    const { ino } = statSync(path);
    const chat = JSON.parse(readFileSync(path, 'utf8'));
    change(chat);
    writeFileSync(`${path}~`, JSON.stringify(chat));
    if (statSync(path).ino === ino) return renameSync(`${path}~`, path);
  }
}

test('the window, two commands, the hook and an editor change one chat at once, and no change is lost', async ({
  user,
  model,
}) => {
  test.skip(process.platform === 'win32', 'The hook is run through sh.');
  model.onMessage(/./, ({ messages }) => ({ content: `reply to ${messages.at(-1).content}` }));
  const session = user.write(
    '.claude/projects/shop/a.jsonl',
    jsonl(claude.user('Start'), claude.reply('Started.')),
  );
  await user.json('capture', 'enable', 'claude-code');
  await user.json('capture', 'run');
  const hook = JSON.parse(readFileSync(join(user.folder, '.claude/settings.json'), 'utf8')).hooks.Stop[0]
    .hooks[0].command;
  const [{ id }] = await user.json('list');
  const [path] = user.filesUnder(join(user.library, 'chats'));
  const original = JSON.parse(readFileSync(path, 'utf8'));
  const { page } = await user.launch('--session', id);
  await expect(transcript(page)).toContainText('Started.');
  await ask(page, 'Mine now', 'reply to Mine now');

  const expected: string[] = [];
  const entry = (content: string) => ({ role: 'user', content, id: content, parent: original.history[1].id });
  const importing = (text: string) =>
    user.json('import', user.write(`${text}.json`, { ...original, branches: [entry(text)] }));
  const writers = {
    window: (text: string) =>
      ask(page, text, `reply to ${text}`).then(() => expected.push(`reply to ${text}`)),
    import: importing,
    other: (text: string) => user.json('history', id, 'reset').then(() => importing(text)),
    async hook(text: string) {
      appendFileSync(session, jsonl(claude.user(text), claude.reply('Done.')));
      const child = exec(hook, { env: user.env });
      child.stdin?.end(JSON.stringify({ transcript_path: session }));
      await once(child, 'exit');
    },
    async editor(text: string) {
      // Once another writer is at work.
      const { ino } = statSync(path);
      await expect
        .poll(() => statSync(path).ino !== ino || othersAtWork === 0, { intervals: [5] })
        .toBe(true);
      editByHand(path, (chat) => Object.assign(chat, { branches: [...(chat.branches ?? []), entry(text)] }));
    },
  };
  let othersAtWork = Object.keys(writers).length - 1;
  await Promise.all(
    Object.entries(writers).map(async ([name, write]) => {
      for (const round of range(ROUNDS)) {
        await write(`${name}-${round}`);
        expected.push(`${name}-${round}`);
      }
      othersAtWork--;
    }),
  );

  await expect(async () => {
    const { history, branches } = await user.json('show', id);
    const texts = [...history, ...branches].map(({ content }) => content);
    expect(texts.filter((text) => /-\d$/.test(text)).sort()).toEqual(expected.sort());
  }).toPass({ timeout: 20_000 });
  expect(user.filesUnder(join(user.library, 'chats'))).toEqual([path]);
});
