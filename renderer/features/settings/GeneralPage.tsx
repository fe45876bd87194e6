import { type ReactElement, useEffect, useState } from 'react';
import type { Settings } from '#shared/settings';
import { call } from '../../state/api';
import { saveSettings, useSettings } from '../../state/settings';
import { Checkbox, Field } from '../../ui/Form';
import { ShortcutRecorder } from './ShortcutRecorder';

const isLinux = navigator.userAgent.includes('Linux');

export function GeneralPage(): ReactElement | null {
  const { settings } = useSettings();
  const [startsAtLogin, setStartsAtLogin] = useState(false);
  useEffect(() => void call('login.get').then(setStartsAtLogin), []);
  if (!settings) return null;
  return (
    <>
      <Field label="Appearance">
        <select
          className="field"
          value={settings.theme}
          onChange={(event) => saveSettings({ theme: event.target.value as Settings['theme'] })}
        >
          <option value="system">Follow the system</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
      </Field>
      <ShortcutRecorder shortcut={settings.quickAskShortcut} />
      <Checkbox
        label="Start at login"
        hint="Waits in the tray, ready for quick-ask."
        checked={startsAtLogin}
        onChange={(isOn) => call('login.set', isOn).then(setStartsAtLogin)}
      />
      <Checkbox
        label="Check spelling"
        hint={
          isLinux
            ? 'Turning this on downloads a dictionary for your language from Google, once. What you type is checked on this computer.'
            : 'Uses your system’s own dictionaries.'
        }
        checked={settings.spellcheck ?? !isLinux}
        onChange={(spellcheck) => saveSettings({ spellcheck })}
      />
    </>
  );
}
