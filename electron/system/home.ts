import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where one installation keeps things. Only the library is the user's history; the rest stays out of it. */
export interface Home {
  /** Where the library is until the user moves it. */
  defaultLibrary: string;
  /** Settings, encrypted keys and the library's location. */
  config: string;
  /** The lock, checkpoints, drafts and logs. */
  state: string;
  /** The index and the vectors. */
  cache: string;
  /** Downloaded models, which several homes may share. */
  models: string;
}

export function findHome(override = process.env.BACKSCROLL_HOME): Home {
  const models = process.env.BACKSCROLL_MODELS ? resolve(process.env.BACKSCROLL_MODELS) : undefined;
  if (override) {
    const inHome = (name: string): string => resolve(override, name);
    return {
      defaultLibrary: inHome('library'),
      config: inHome('config'),
      state: inHome('state'),
      cache: inHome('cache'),
      models: models ?? inHome('models'),
    };
  }
  const { data, config, cache, log } = envPaths('backscroll', { suffix: '' });
  // Only Linux has a state folder, which env-paths calls `log`.
  const state = process.platform === 'linux' ? log : join(data, 'state');
  return {
    defaultLibrary: join(data, 'library'),
    config,
    state,
    cache,
    models: models ?? join(data, 'models'),
  };
}

export const settingsPath = (home: Home, name: string): string => join(home.config, `${name}.json`);

/** Whether Markdown copies are kept, or were: they may still be waiting to be removed. It costs a command one look. */
export const hasMirror = (home: Home): boolean => existsSync(settingsPath(home, 'mirror'));

/** There only while something has yet to be erased from a daily backup. */
export const backupErasingFolder = (home: Home): string => join(home.state, 'backups-erasing');

/** A path as people type it, where `~` stands for their home folder. */
export const expandTilde = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir);
