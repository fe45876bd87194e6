import { settings } from '#shared/settings';
import type { Home } from '../system/home';

/** What `BACKSCROLL_MAX_HISTORY` says, if it holds a whole number. Below zero counts as zero. */
export function sizeFromEnvironment(): number | undefined {
  const value = process.env.BACKSCROLL_MAX_HISTORY?.trim() ?? '';
  return /^-?\d+$/.test(value) ? Math.max(0, Number(value)) : undefined;
}

/** How many prompts the history keeps. */
export async function historySize(home: Home): Promise<number> {
  const { default: Conf } = await import('conf');
  const saved = new Conf({ cwd: home.config, configName: 'settings' }).store;
  return sizeFromEnvironment() ?? settings.parse(saved).promptHistorySize;
}
