import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { omit } from 'es-toolkit';
import { coded, errorCode } from '#shared/base/errors';

/** Set when the command runs from a git hook, where they point at that repository. */
const OTHER_REPOSITORY = [
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_NAMESPACE',
  'GIT_QUARANTINE_PATH',
];

const OVERRIDES = [
  `core.hooksPath=${devNull}`,
  'gc.autoDetach=false',
  'maintenance.autoDetach=false',
  'core.logAllRefUpdates=false',
  // By default git leaves loose objects and refs unflushed, and a power cut can then damage the repository.
  'core.fsync=objects,reference',
];

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  /** Gives up once git has printed nothing for this long. */
  patienceMs?: number;
}

export interface RunningGit {
  child: ChildProcessWithoutNullStreams;
  /** Rejects with git's own words. */
  finished: Promise<void>;
}

/** Starts the user's git on our own bare repository, with their credentials but none of their hooks. */
export function startGit(folder: string, args: string[], { env, patienceMs }: GitOptions = {}): RunningGit {
  const hasSessions = process.platform !== 'win32';
  const child = spawn('git', [...OVERRIDES.flatMap((setting) => ['-c', setting]), ...args], {
    env: {
      ...omit(process.env, OTHER_REPOSITORY),
      GIT_DIR: folder,
      GIT_ALLOW_PROTOCOL: 'file:ssh:https:http',
      GIT_TERMINAL_PROMPT: '0',
      GCM_INTERACTIVE: 'never',
      SSH_ASKPASS_REQUIRE: 'never',
      LC_ALL: 'C',
      ...env,
    },
    // In a session of its own, ssh has no terminal to ask on.
    detached: hasSessions,
    windowsHide: true,
  });
  const finished = new Promise<void>((resolve, reject) => {
    let said = '';
    const giveUp = (): void => {
      reject(coded('remoteSilent'));
      if (child.pid && child.exitCode === null) process.kill(hasSessions ? -child.pid : child.pid);
    };
    const timer = patienceMs ? setTimeout(giveUp, patienceMs) : undefined;
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(-4000);
      timer?.refresh();
    });
    // Its exit says why it stopped reading.
    child.stdin.on('error', () => {});
    child.on('error', (error) => reject(errorCode(error) === 'ENOENT' ? coded('gitMissing') : error));
    child.on('close', (code) => {
      clearTimeout(timer);
      if (code === 0) resolve();
      else reject(new Error(withoutProgress(said) || `git ${args[0]} failed.`));
    });
  });
  finished.catch(() => {});
  return { child, finished };
}

export function runGit(folder: string, args: string[], options?: GitOptions): Promise<string> {
  return outputOf(startGit(folder, args, options));
}

/** Ends its input, and waits for it to finish. */
export async function outputOf({ child, finished }: RunningGit): Promise<string> {
  child.stdin.end();
  const [chunks] = await Promise.all([child.stdout.toArray(), finished]);
  return Buffer.concat(chunks).toString();
}

function withoutProgress(said: string): string {
  return said
    .split(/[\r\n]+/)
    .filter((line) => !/^hint:|\d+% \(|objects: \d|^(remote: )?(Total \d|Delta compression)/.test(line))
    .map((line) => line.replace(/^(fatal|error): /, '').trim())
    .join(' ')
    .trim();
}
