import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { _electron, type ElectronApplication, expect, type Page } from '@playwright/test';
import { composer } from './actions';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));
export const bin = join(checkout, 'build/backscroll.js');

export interface Running {
  app: ElectronApplication;
  page: Page;
}

/** A running app's temporary files and folders come and go. */
function unlessGone<Result>(read: () => Result) {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Someone with a computer of their own: a scratch home, and nothing from the real environment. */
export class User {
  readonly folder = mkdtempSync(join(tmpdir(), 'backscroll-e2e-'));
  readonly home = join(this.folder, 'backscroll');
  readonly library = join(this.home, 'library');
  readonly env: Record<string, string>;
  /** Uncaught errors in any page, which fail the test. */
  readonly pageErrors: Error[] = [];
  /** For Electron itself, so they go before the app's path. */
  readonly electronArgs: string[] = [];
  /** Left to find it, Playwright adds switches of its own, one of which bypasses the keyring. */
  electron: string = createRequire(import.meta.url)('electron');
  private readonly apps = new Set<ElectronApplication>();

  constructor(env: Record<string, string | undefined> = {}) {
    const { PATH = '', SystemRoot = '' } = process.env;
    this.env = {
      PATH,
      SystemRoot,
      HOME: this.folder,
      USERPROFILE: this.folder,
      BACKSCROLL_HOME: this.home,
      LANG: 'en_GB.UTF-8',
      ...env,
    } as Record<string, string>;
  }

  async launch(...args: string[]): Promise<Running> {
    const app = await _electron.launch({
      args: [...this.electronArgs, checkout, '--disable-gpu', ...args],
      executablePath: this.electron,
      env: this.env,
      colorScheme: null,
      // Chromium refuses to run its sandbox as root.
      chromiumSandbox: process.getuid?.() !== 0,
    });
    this.apps.add(app);
    app.on('close', () => this.apps.delete(app));
    app.context().on('weberror', (error) => this.pageErrors.push(error.error()));
    const page = await app.firstWindow();
    await composer(page).waitFor();
    // Only now does the page hear keys.
    await expect(composer(page)).toBeFocused();
    return { app, page };
  }

  async kill(app: ElectronApplication) {
    const exited = once(app.process(), 'exit');
    process.kill(await app.evaluate(() => process.pid), 'SIGKILL');
    this.apps.delete(app);
    await exited;
  }

  /** Runs the `backscroll` command, with no display. */
  run(args: string[], { input = '', withDisplay = false } = {}) {
    const { DISPLAY, ...headless } = this.env;
    return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
      const options = { env: withDisplay ? this.env : headless, cwd: this.folder, maxBuffer: 2 ** 28 };
      const child = execFile(process.execPath, [bin, ...args], options, (_error, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      );
      child.stdin?.end(input);
    });
  }

  async json(...args: string[]) {
    const { code, stdout, stderr } = await this.run([...args, '--json']);
    if (code !== 0) throw new Error(`backscroll ${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Writes a file in the user's folder. Anything but text or bytes is written as JSON. */
  write(name: string, content: unknown) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    return path;
  }

  /** Imports one chat of alternating prompts and replies, and returns its id. */
  async haveChat(title: string, texts: string[]): Promise<string> {
    const history = texts.map((content, position) => ({
      role: position % 2 ? 'assistant' : 'user',
      content,
    }));
    await this.json('import', this.write('chat.json', { title, date: new Date().toISOString(), history }));
    return (await this.json('list')).find((row: { title: string }) => row.title === title).id;
  }

  filesUnder(folder: string): string[] {
    return (unlessGone(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return this.filesUnder(path);
      return entry.isFile() ? [path] : [];
    });
  }

  /** Every file that the app wrote which holds the text. */
  filesHolding(text: string, folder = this.home) {
    return this.filesUnder(folder).filter((path) => unlessGone(() => readFileSync(path).includes(text)));
  }

  async leave() {
    await Promise.all([...this.apps].map((app) => app.close()));
    // A hook's capture outlives the hook, and may still be writing. Node's own retries do not list a folder again.
    await expect(() => rmSync(this.folder, { recursive: true, force: true })).toPass({ timeout: 20_000 });
  }
}
