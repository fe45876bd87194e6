import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASIDE, root, run } from './shell.js';

export const electronVite = ['node_modules/electron-vite/bin/electron-vite.js'];
export const bundlerConfig = ['--config', 'build/electron.vite.config.ts'];

export function installDependencies() {
  unlessUnchanged('node_modules/.installed', [lockfile()], () => {
    const args = ['install', '--no-save', '--ignore-scripts', '--include=dev', '--loglevel=error'];
    // Under `prepare`, these settings would be inherited from the npm that is packing or installing us.
    const here = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false'];
    run('npm', [...args, ...here], { ...ASIDE, shell: process.platform === 'win32' });
  });
}

export function bundle() {
  const sources = ['shared', 'electron', 'renderer', 'build'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.\w+$/.test(name) && !/\.test\.tsx?$/.test(name))
      .map((name) => `${folder}/${name} ${statSync(join(root, folder, name)).mtimeMs}`),
  );
  unlessUnchanged('out/.built', [lockfile(), ...sources], () => {
    console.error('Building Backscroll…');
    run(process.execPath, [...electronVite, 'build', ...bundlerConfig, '--logLevel', 'warn'], ASIDE);
  });
}

function lockfile() {
  return readFileSync(join(root, 'package-lock.json'), 'utf8');
}

/**
 * @param {string} stampFile lives inside the step's output, so removing the output redoes the step
 * @param {string[]} inputs
 * @param {() => void} step
 */
export function unlessUnchanged(stampFile, inputs, step) {
  const path = join(root, stampFile);
  const stamp = createHash('sha256').update(inputs.join('\n')).digest('hex');
  if (existsSync(path) && readFileSync(path, 'utf8') === stamp) return;
  step();
  writeFileSync(path, stamp);
}
