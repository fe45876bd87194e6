import { copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { FuseV1Options, FuseVersion } from '@electron/fuses';

const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;

const FUSES = {
  version: FuseVersion.V1,
  // The `backscroll` command is the app's executable, run as Node.
  [FuseV1Options.RunAsNode]: true,
  [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: false,
  [FuseV1Options.EnableNodeCliInspectArguments]: false,
  [FuseV1Options.EnableCookieEncryption]: true,
  [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: true,
  [FuseV1Options.OnlyLoadAppFromAsar]: true,
  [FuseV1Options.GrantFileProtocolExtraPrivileges]: false,
};

/** @type {import('electron-builder').Configuration} */
export default {
  appId: 'app.backscroll',
  directories: { buildResources: 'build/packaging' },
  extraMetadata: {
    author: { name: 'Backscroll contributors' },
    // Wayland desktops refuse a global shortcut to an app whose name is not reverse-DNS.
    desktopName: 'app.backscroll.Backscroll.desktop',
    // A deb must have the field, though it may be empty.
    homepage: GITHUB_REPOSITORY ? `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}` : '',
  },
  files: [
    'out/{main,preload,renderer}/**',
    'LICENSE',
    '!node_modules/@node-llama-cpp/*-{cuda*,armv7l}/**',
    `!node_modules/@node-llama-cpp/*-${process.arch === 'x64' ? 'arm64' : 'x64'}*/**`,
    // llama.cpp's source, for compiling it, which the app never does.
    '!node_modules/node-llama-cpp/llama/gitRelease.bundle',
  ],
  asarUnpack: ['node_modules/@node-llama-cpp/*/bins/**'],
  protocols: { name: 'Backscroll message', schemes: ['backscroll'] },
  npmRebuild: false,
  publish: null,

  linux: {
    target: ['AppImage', 'deb'],
    icon: 'build/icons/icon.png',
    executableName: 'backscroll',
    syncDesktopName: true,
    category: 'Utility',
    maintainer: 'Backscroll contributors',
  },
  // Its runtime needs no libfuse2, and its menu entry leaves the sandbox on where the system allows one.
  toolsets: { appimage: '1.0.3' },
  // With no version in its name, an upgrade takes the old file's place, where hooks look for it.
  appImage: { artifactName: `Backscroll-\${arch}.AppImage` },
  deb: {
    appArmorProfile: 'build/packaging/apparmor-profile',
    // Electron needs these beyond the defaults.
    fpm: ['--depends=libgbm1', '--depends=libasound2'],
  },

  mac: {
    target: 'dmg',
    icon: 'build/icons/icon-mac.png',
    category: 'public.app-category.productivity',
    // Without a certificate, an ad hoc signature: Apple silicon runs nothing unsigned.
    ...(!process.env.CSC_LINK && { identity: '-', hardenedRuntime: false }),
    extraResources: { from: 'build/packaging/command-mac.sh', to: 'bin/backscroll' },
  },

  win: {
    target: 'nsis',
    icon: 'build/icons/icon.png',
    extraResources: { from: 'build/packaging/command-windows.cmd', to: 'bin/backscroll.cmd' },
  },
  nsis: { include: 'build/packaging/installer.nsh' },

  async afterPack(context) {
    // Not left to `electronFuses`, which runs later and would find the script below.
    await context.packager.addElectronFuses(context, FUSES);
    if (context.electronPlatformName !== 'linux') return;
    // An AppImage and a deb each expose one executable, so the command takes its place.
    const executable = join(context.appOutDir, 'backscroll');
    renameSync(executable, `${executable}-app`);
    copyFileSync(join(import.meta.dirname, 'command-linux.sh'), executable);
  },
};
