// The npm scripts. Plain JavaScript, because it runs before anything is installed.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { installAgents, OFFLINE } from './setup/agents.js';
import {
  allowSandbox,
  installSystemPackages,
  RUNTIME,
  TEST_DESKTOP,
  VIRTUAL_DISPLAY,
} from './setup/linux.js';
import { installElectron } from './setup/runtime.js';
import { root, run } from './setup/shell.js';
import { bundle, bundlerConfig, electronVite, installDependencies } from './setup/steps.js';
import { runUnderWine } from './setup/wine.js';

const [task = '', ...args] = process.argv.slice(2);
const VITEST = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'build/vitest.config.ts'];
const MODELS = join(root, 'node_modules/.cache/models');
const MODELS_READY = join(MODELS, 'ready');
if (existsSync(MODELS_READY)) process.env.BACKSCROLL_TEST_MODELS ??= MODELS;
const isHeadless = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

/** @param {Record<string, string>} [alsoNeeds] */
function setUp(alsoNeeds) {
  installDependencies();
  installSystemPackages({ ...RUNTIME, ...alsoNeeds });
  installElectron();
}

/** @param {string[]} script */
function runOnDisplay(script) {
  if (!isHeadless) return run(process.execPath, script, { cwd: process.env.INIT_CWD ?? root });
  console.error('There is no display, so Backscroll opens on a virtual one.');
  run('xvfb-run', ['-a', '-s', '-screen 0 1440x900x24', process.execPath, ...script]);
}

/**
 * Tests get a scratch HOME and none of the caller's keys or settings.
 * @param {string} program
 * @param {string[]} script
 * @param {Record<string, string>} [extra]
 */
function runIsolated(program, script, extra) {
  const home = mkdtempSync(join(tmpdir(), 'backscroll-home-'));
  const kept = Object.entries(process.env).filter(([name]) =>
    /^(PATH|CI|TERM|NO_COLOR|TMPDIR|TEMP|SystemRoot|BACKSCROLL_TEST_\w+)$/i.test(name),
  );
  const env = { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home, LANG: 'C.UTF-8', ...extra };
  try {
    run(program, script, { env });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/**
 * @param {string} project
 * @param {Record<string, string>} [env]
 * @param {string[]} [node] the command that starts Node
 */
function playwright(project, options = args, env = {}, node = [process.execPath]) {
  setUp(TEST_DESKTOP);
  allowSandbox(installElectron());
  bundle();
  const runner = ['node_modules/@playwright/test/cli.js', 'test', '--config', 'build/playwright.config.ts'];
  const [program = '', ...words] = [...node, ...runner];
  runIsolated(program, [...words, `--project=${project}`, ...options], env);
}

/** The options are explained in docs/performance.md. */
function bench() {
  const text = /** @type {const} */ ({ type: 'string' });
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { size: text, libraries: text, documents: text, models: text },
  });
  const { size, ...folders } = values;
  if (size && !(Number(size) >= 10_000)) throw new Error('--size is a number of messages, from 10000 up.');
  const { BACKSCROLL_QMD: qmd, BACKSCROLL_AGENTSVIEW: agentsview } = process.env;
  if (agentsview && Object.values(networkInterfaces()).some((addresses) => !addresses?.[0]?.internal))
    throw new Error('agentsview calls home, so run it with no network: see docs/performance.md.');
  const paths = Object.entries({ ...folders, qmd, agentsview }).flatMap(([name, path]) =>
    path ? [[name, resolve(process.env.INIT_CWD ?? '', path)]] : [],
  );
  const sections = positionals.map((name) => `${name}.bench.ts`);
  playwright('bench', [...sections, '--workers=1', '--reporter=./e2e/bench/report.ts'], {
    BACKSCROLL_BENCH: JSON.stringify({ size, ...Object.fromEntries(paths) }),
  });
}

/** Arguments go to electron-builder. */
function packageApp(options = args) {
  setUp();
  bundle();
  // The Electron that set-up installed, whichever way it came.
  const dist = 'node_modules/electron/dist';
  const version = readFileSync(join(root, dist, 'version'), 'utf8')
    .trim()
    .replace(/^v/, '');
  run(process.execPath, [
    'node_modules/electron-builder/cli.js',
    '--config=build/packaging/electron-builder.js',
    `-c.electronDist=${dist}`,
    `-c.electronVersion=${version}`,
    ...options,
  ]);
}

/** As a user would get it, once. Without it the tests that need it are skipped. */
function fetchEmbeddingModel() {
  if (process.env.BACKSCROLL_TEST_MODELS) return;
  const network = Object.entries(process.env).filter(([name]) =>
    /^(HF_\w+|\w+_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name),
  );
  try {
    runIsolated(installElectron(), ['build/backscroll.js', 'meaning', 'enable'], {
      ...Object.fromEntries(network),
      ELECTRON_RUN_AS_NODE: '1',
      BACKSCROLL_MODELS: MODELS,
    });
    writeFileSync(MODELS_READY, '');
    process.env.BACKSCROLL_TEST_MODELS = MODELS;
  } catch {
    console.error(
      'The embedding model could not be downloaded, so the tests of search by meaning are skipped.',
    );
  }
}

/** @type {Record<string, () => void>} */
const tasks = {
  build() {
    setUp();
    bundle();
  },
  start() {
    setUp(isHeadless ? VIRTUAL_DISPLAY : {});
    bundle();
    runOnDisplay([join(root, 'build/backscroll.js'), ...args]);
  },
  dev() {
    setUp(isHeadless ? VIRTUAL_DISPLAY : {});
    allowSandbox(installElectron());
    const sandbox = process.getuid?.() === 0 ? ['--noSandbox'] : [];
    process.env.INIT_CWD = root;
    // What this builds must not be taken for the real build afterwards.
    rmSync(join(root, 'out'), { recursive: true, force: true });
    runOnDisplay([...electronVite, 'dev', '--watch', ...bundlerConfig, ...sandbox]);
  },
  // On Electron's own Node, which is the one that ships and has node:sqlite.
  unit() {
    setUp();
    runIsolated(installElectron(), [...VITEST, ...args], { ELECTRON_RUN_AS_NODE: '1' });
  },
  windows() {
    installDependencies();
    runUnderWine([...VITEST, '--reporter=verbose', ...args]);
  },
  e2e: () => playwright('e2e'),
  bench,
  package: () => packageApp(),
  // npm runs this to pack us or install us from git, but also after `npm ci` in a checkout, which needs no build.
  prepare() {
    const { npm_command = '', npm_config_global, npm_config_local_prefix: project = '' } = process.env;
    const isInCheckout = resolve(project) === resolve(root) && !npm_config_global;
    if (isInCheckout && !['pack', 'publish'].includes(npm_command)) return;
    installDependencies();
    bundle();
  },
  installs() {
    packageApp(['--dir']);
    // The installs download packages and Electron, which takes the caller's way to the network.
    const settings = Object.entries(process.env).filter(([name]) =>
      /^(npm_config_(userconfig|cache|registry)|\w+_proxy|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS|ELECTRON_MIRROR)$/i.test(
        name,
      ),
    );
    playwright('installs', [...args, '--workers=1'], {
      BACKSCROLL_DOWNLOAD_SETTINGS: JSON.stringify(Object.fromEntries(settings)),
    });
  },
  agents() {
    setUp();
    playwright('agents', ['--workers=1', ...args], { PATH: installAgents() }, [...OFFLINE, 'node']);
  },
  kills() {
    process.env.BACKSCROLL_TEST_KILLS ??= '500';
    playwright('e2e', ['kills.spec', ...args]);
  },
  screenshots: () => playwright('screenshots'),
  test() {
    setUp(TEST_DESKTOP);
    bundle();
    fetchEmbeddingModel();
    tasks.unit?.();
    tasks.e2e?.();
  },
};

try {
  const runTask = tasks[task];
  if (!runTask) throw new Error(`Choose a task: ${Object.keys(tasks).join(', ')}.`);
  runTask();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
