import { app, session } from 'electron';
import { PAGE_URL } from './desktop/pages';

/**
 * Chromium fetches a dictionary from Google for any language that the system cannot check. macOS checks them
 * all; on Windows the fetch is sent nowhere; on Linux the setting is off until the user has agreed to it.
 */
export function useSpellcheck(choice: boolean | undefined): void {
  const { defaultSession } = session;
  const isOn = choice ?? process.platform !== 'linux';
  if (process.platform === 'win32') defaultSession.setSpellCheckerDictionaryDownloadURL(`${PAGE_URL}/`);
  defaultSession.setSpellCheckerLanguages(
    isOn ? languages(defaultSession.availableSpellCheckerLanguages) : [],
  );
  defaultSession.setSpellCheckerEnabled(isOn);
}

function languages(available: string[]): string[] {
  const wanted = app.getPreferredSystemLanguages().flatMap((tag) => {
    return [tag, tag.split('-')[0] ?? ''].find((each) => available.includes(each)) ?? [];
  });
  return wanted.length > 0 ? [...new Set(wanted)] : ['en-US'];
}
