import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, watch } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'vite';
import { chatgptConversation } from '../../electron/formats/test-support';
import { bin, type User } from '../support/user';
import { type Claim, Claims, type Indexed } from './claims';
import { type Cut, Disk } from './power-cut';

const electron: string = createRequire(import.meta.url)('electron');
const word = () => `w${randomBytes(8).toString('hex')}`;

export async function bundleVictim(outDir: string) {
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: join(import.meta.dirname, 'victim.ts'),
      outDir,
      rolldownOptions: { output: { entryFileNames: 'victim.mjs', chunkFileNames: '[name]-[hash].mjs' } },
    },
  });
  return join(outDir, 'victim.mjs');
}

/** Kills one user's processes. Each `kill…` takes a number from 0 to 1, which chooses the moment. */
export class Killer implements Disposable {
  readonly claims: Claims;
  private readonly disk: Disk;
  private wasPowerCut = false;
  private waiting?: ChildProcess;

  constructor(
    private readonly user: User,
    private readonly victim: string,
  ) {
    this.claims = new Claims(user);
    const roots = [user.home, join(user.folder, 'drives')];
    for (const root of roots) mkdirSync(root, { recursive: true });
    this.disk = new Disk(join(user.folder, 'flushes.jsonl'), roots);
    execFileSync('git', ['init', '--quiet', '--bare', join(user.folder, 'remote.git')], { env: user.env });
  }

  /** Starts the next process, and checks the library as that finds it. */
  async restart() {
    this.waiting?.kill();
    const sought = this.claims.latest;
    this.waiting = this.spawn([
      '--require',
      join(import.meta.dirname, 'flushes.cjs'),
      this.victim,
      ...sought,
    ]);
    this.wasPowerCut = false;
    this.claims.check((await this.next(this.waiting, () => true)) as Indexed, sought);
  }

  /**
   * The operation goes through once, which shows that nothing is in its way and how long it takes. At moment 0 it
   * stops there, with nothing flushed since it reported success. Returns how many files a power cut changed.
   */
  async killOperation(name: string, moment: number, cut?: Cut) {
    const child = this.waiting as ChildProcess;
    child.on('message', (message) => Array.isArray(message) && this.claims.add(message as Claim));
    child.send({ name, isOnce: moment === 0, watching: cut && this.disk.watching(cut) });
    const isDuration = (message: unknown) => typeof message === 'number';
    await sleep(((await this.next(child, isDuration)) as number) * moment);
    if (!(await killed(child))) throw new Error(`It failed while ${name}.`);
    if (!cut) return 0;
    this.wasPowerCut = true;
    this.claims.forgetCaches();
    return this.disk.cutPower(cut);
  }

  /** An import that finishes before its kill is acknowledged, and the next is killed sooner. */
  async killCommand(moment: number) {
    for (let delay = 150 * moment; ; delay /= 2) {
      const texts = Array.from({ length: 80 }, word);
      const chats = texts.map((text, n) => chatgptConversation(`command-${n}`, 'Command', ['Hello', text]));
      const watcher = watch(join(this.user.home, 'state'));
      const child = this.spawn([bin, 'import', '--restore-deleted', this.user.write('export.json', chats)]);
      const writing = new Promise((resolve) =>
        watcher.on('change', (_, name) => name === 'library.writing' && resolve(name)),
      );
      await Promise.race([writing, once(child, 'exit')]).finally(() => watcher.close());
      await sleep(delay);
      if (await killed(child)) return;
      if (child.exitCode !== 0) throw new Error('The import failed.');
      for (const text of texts) this.claims.add(['said', text]);
    }
  }

  /** The window sends prompts in three chats at once, and the model's replies stream in. */
  async killWindow(moment: number) {
    const { app, page } = await this.user.launch();
    const pid = await app.evaluate(() => process.pid);
    let answered = () => {};
    const underWay = new Promise<void>((resolve) => {
      answered = resolve;
    });
    await page.exposeFunction('word', word);
    await page.exposeFunction('said', (text: string) => this.claims.add(['said', text]));
    await page.exposeFunction('answered', answered);
    const chatting = page.evaluate(async () => {
      const { backscroll, word, said, answered } = window as never as Record<string, never>;
      const [{ id: provider }] = (await backscroll.call('providers.list')).value;
      const settings = { model: { provider, model: 'gpt-4o' } };
      const ended = new Map();
      backscroll.listen((name, payload) => name === 'reply.ended' && ended.get(payload.chat)?.());
      async function converse(chat?: string) {
        const text = await word();
        const { value, error } = await backscroll.call('reply.send', { chat, text, settings });
        if (error) throw new Error(error);
        said(text);
        await new Promise((resolve) => ended.set(value.chat, resolve));
        answered();
        return converse(value.chat);
      }
      await Promise.all([converse(), converse(), converse()]);
    });
    await Promise.race([underWay, chatting]);
    await sleep(600 * moment);
    const closed = app.waitForEvent('close');
    process.kill(pid, 'SIGKILL');
    await closed;
  }

  [Symbol.dispose]() {
    this.waiting?.kill();
  }

  private spawn(args: string[]) {
    const env = { ...this.user.env, ELECTRON_RUN_AS_NODE: '1', JUST_STARTED: this.wasPowerCut ? '1' : '' };
    return spawn(electron, args, { env, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  }

  private next(child: ChildProcess, isWanted: (message: unknown) => boolean) {
    return new Promise((resolve, reject) => {
      child.on('message', (message) => isWanted(message) && resolve(message));
      child.on('exit', () => reject(new Error('The process failed by itself, with the error above.')));
    });
  }
}

/** False if it had ended already. All that it said has been heard by the time this resolves. */
async function killed(child: ChildProcess) {
  if (child.kill('SIGKILL')) await once(child, 'close');
  return child.signalCode === 'SIGKILL';
}
