import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { composer, send, transcript } from '../support/actions';
import { test as base, expect } from '../support/fixtures';
import { temporaryFiles } from './claims';

const test = base.extend<{ mount: (path: string, ...how: string[]) => void }>({
  async mount({ user }, use) {
    base.skip(!process.env.BACKSCROLL_TEST_MOUNTS, 'Mounting needs root on Linux. `.ci/run` turns it on.');
    const mounted = new Set<string>();
    await use((path, ...how) => {
      mkdirSync(path, { recursive: true });
      execFileSync('mount', [...how, path]);
      mounted.add(path);
    });
    for (const path of [...mounted].reverse()) spawnSync('umount', ['--lazy', path]);
    await user.leave();
  },
});

const smallDisk = (size: string) => ['-t', 'tmpfs', '-o', `size=${size}`, 'tmpfs'];

function fill(folder: string) {
  const path = join(folder, 'filler');
  expect(() => writeFileSync(path, Buffer.alloc(2 ** 23))).toThrow('ENOSPC');
  return () => rmSync(path);
}

test('on a full, read-only or unplugged drive the text stays on screen, and is saved afterwards', async ({
  user,
  model,
  mount,
}) => {
  const [drive, socket] = [join(user.folder, 'drive'), user.library];
  mount(drive, ...smallDisk('1m'));
  mount(socket, '--bind', drive);
  const faults = {
    'The disk is full': () => fill(drive),
    'The disk is read-only'() {
      mount(socket, '-o', 'remount,bind,ro');
      return () => mount(socket, '-o', 'remount,bind,rw');
    },
    'is missing'() {
      execFileSync('umount', ['--lazy', socket]);
      return () => {
        expect(readdirSync(socket), 'no library was made in its place').toEqual([]);
        mount(socket, '--bind', drive);
      };
    },
  };
  let beforeReplying = () => {};
  model.onMessage(/./, ({ messages }) => {
    beforeReplying();
    return { content: `Answer to ${messages.at(-1).content}` };
  });
  const id = await user.haveChat('Herbs', ['Basil?', 'Full sun.']);
  const { page } = await user.launch('--session', id);
  await expect(transcript(page)).toContainText('Full sun.');

  const said = ['Basil?', 'Full sun.'];
  for (const [message, cause] of Object.entries(faults)) {
    const prompt = `prompt ${said.length}`;
    let mend = cause();
    await send(page, prompt);
    await expect(page.getByRole('alert').filter({ hasText: message }).first()).toBeVisible();
    await expect(composer(page)).toHaveValue(prompt);
    expect(await user.run(['history', id, 'set', '0'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    });
    mend();

    beforeReplying = () => {
      mend = cause();
    };
    await composer(page).press('Enter');
    await expect(transcript(page)).toContainText(
      new RegExp(`Answer to ${prompt}.*not saved yet.*${message}`),
    );
    mend();
    await expect(transcript(page)).not.toContainText('not saved yet');
    said.push(prompt, `Answer to ${prompt}`);
  }
  beforeReplying = () => {};
  expect((await user.json('show', id)).history.map(({ content }) => content)).toEqual(said);
  expect(temporaryFiles(user)).toEqual([]);
});

test('an import that fills the disk says so, spoils nothing, and finishes once there is room', async ({
  user,
  mount,
}) => {
  mount(user.home, ...smallDisk('2m'));
  const id = await user.haveChat('Herbs', ['Basil?', 'Full sun.']);
  const chats = Array.from({ length: 200 }, (_, n) => ({
    title: `Chat ${n}`,
    history: [{ role: 'user', content: `${n} `.repeat(3000) }],
  }));
  const path = user.write('chats.json', chats);
  expect(await user.run(['import', path])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The disk is full'),
  });
  for (const file of user.filesUnder(user.library)) JSON.parse(readFileSync(file, 'utf8'));

  mount(user.home, '-o', 'remount,size=64m');
  expect(await user.json('import', path)).toMatchObject({ failed: [] });
  expect(await user.json('list')).toHaveLength(201);
  expect(await user.json('search', 'basil')).toMatchObject([{ id }]);
});
