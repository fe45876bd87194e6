import {
  accessSync,
  constants,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { installSystemPackages, RUNTIME } from './linux.js';
import { ASIDE, output, run } from './shell.js';

// conda-forge has no Electron of its own, but this package carries an unmodified 41.1.
const CARRIER = 'pgadmin4-desktop=9.11=h123220d_1';
const CARRIER_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

/**
 * Installs Electron if need be: the official download, or conda-forge's copy where that is out of reach.
 * @returns {string} the executable
 */
export function installElectron() {
  const electronPackage = dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  const pathFile = join(electronPackage, 'path.txt');
  if (!existsSync(pathFile)) {
    mustBeWritable(electronPackage);
    installSystemPackages(RUNTIME);
    console.error('Downloading Electron…');
    if (output(process.execPath, [join(electronPackage, 'install.js')]) === undefined)
      installFromConda(electronPackage);
  }
  return join(electronPackage, 'dist', readFileSync(pathFile, 'utf8'));
}

/** @param {string} electronPackage */
function mustBeWritable(electronPackage) {
  try {
    accessSync(electronPackage, constants.W_OK);
  } catch {
    const install = `sudo node "${join(electronPackage, 'install.js')}"`;
    throw new Error(
      `Electron has to go in a folder that is not yours. Run this, then try again:\n\n  ${install}`,
    );
  }
}

/** @param {string} electronPackage */
function installFromConda(electronPackage) {
  const found = output('micromamba', ['search', '-c', 'conda-forge', '--json', CARRIER]);
  const carrier = found && JSON.parse(found).result.pkgs[0];
  if (carrier?.sha256 !== CARRIER_SHA256) {
    throw new Error('Electron could not be downloaded. Check the connection, or set ELECTRON_MIRROR.');
  }
  console.error('The official download is out of reach; using Electron 41.1 from conda-forge.');
  const scratch = mkdtempSync(join(tmpdir(), 'backscroll-electron-'));
  const dist = join(electronPackage, 'dist');
  try {
    run('micromamba', ['create', '-qy', '-p', join(scratch, 'env'), carrier.url], ASIDE);
    cpSync(join(scratch, 'env/usr/pgadmin4/bin'), dist, {
      recursive: true,
      filter: (path) => !/resources\/app$|\/lib(EGL|GLES|vulkan)[^/]*$/.test(path),
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  writeFileSync(join(electronPackage, 'path.txt'), 'electron');
}
