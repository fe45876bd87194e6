// The makers' own packages, for the live tests. The manual's page on capture gives these versions.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { root, run } from './shell.js';

const PACKAGES = [
  '@anthropic-ai/claude-code@2.1.358',
  '@continuedev/cli@1.5.47',
  '@github/copilot@1.0.102',
  '@google/gemini-cli@0.72.0',
  '@mariozechner/pi-coding-agent@0.73.1',
  '@openai/codex@0.177.4',
  '@qwen-code/qwen-code@0.24.4',
  'cline@3.0.76',
  'opencode-ai@1.19.5',
];
/** Each only puts a program in its place, which needs no network. */
const INSTALL_SCRIPTS = ['@anthropic-ai/claude-code/install.cjs', 'opencode-ai/postinstall.mjs'];

/** Put before a command: it gets no network but loopback, and whatever it leaves running ends with it. */
export const OFFLINE = [
  ...['unshare', '--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'],
  ...['sh', '-c', 'ip link set lo up && "$@"', 'sh'],
];

/**
 * Installs them, with the newer Node that some need, unless an earlier run did.
 * @returns {string} a PATH that has them first
 */
export function installAgents() {
  if (process.platform !== 'linux') throw new Error('The live tests need Linux, for its network namespaces.');
  const folder = join(root, 'node_modules/.cache/agents');
  const programs = ['node/bin', 'node_modules/.bin'].map((path) => join(folder, path));
  const PATH = [...programs, process.env.PATH].join(delimiter);
  const receipt = join(folder, 'installed.txt');
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === PACKAGES.join('\n')) return PATH;

  run('micromamba', [
    'create',
    '-qy',
    '-p',
    join(folder, 'node'),
    '-c',
    'conda-forge',
    'nodejs=26',
    'ripgrep',
  ]);
  run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...PACKAGES], {
    env: { ...process.env, PATH },
  });
  for (const script of INSTALL_SCRIPTS)
    run('env', [...OFFLINE, 'node', join(folder, 'node_modules', script)], { env: { PATH, HOME: folder } });
  writeFileSync(receipt, PACKAGES.join('\n'));
  return PATH;
}
