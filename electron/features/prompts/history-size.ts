import { attempt } from 'es-toolkit';
import { settings } from '#shared/settings';
import type { Home } from '../../system/home';
import { settingsFile } from '../../system/settings-file';

/** What `BACKSCROLL_MAX_HISTORY` says, if it holds a whole number. Below zero counts as zero. */
export function sizeFromEnvironment(): number | undefined {
  const value = process.env.BACKSCROLL_MAX_HISTORY?.trim() ?? '';
  return /^-?\d+$/.test(value) ? Math.max(0, Number(value)) : undefined;
}

/** How many prompts the history keeps. */
export function historySize(home: Home): number {
  const [, saved] = attempt(() => settingsFile(home, 'settings').store);
  // While the settings are unreadable, nothing is trimmed.
  return sizeFromEnvironment() ?? (saved ? settings.parse(saved).promptHistorySize : Infinity);
}
