import { type ReactElement, useEffect, useState } from 'react';
import type { Settings } from '#shared/settings';
import { call } from '../api';
import { Field } from '../ui/Field';
import { shortcutLabel } from '../ui/keys';
import { useSettings } from './settings';

export function GeneralPage(): ReactElement | null {
  const { settings } = useSettings();
  const [isRegistered, setRegistered] = useState(true);
  useEffect(() => void call('quickAsk.isRegistered').then(setRegistered), []);
  if (!settings) return null;
  return (
    <>
      <Field label="Appearance">
        <select
          className="field"
          value={settings.theme}
          onChange={(event) => call('settings.set', { theme: event.target.value as Settings['theme'] })}
        >
          <option value="system">Follow the system</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
      </Field>
      <Field
        label="Quick-ask shortcut"
        hint={
          isRegistered
            ? 'Opens a small window from any app.'
            : 'This desktop did not accept the shortcut. Bind a key to “backscroll --quick-ask” in its own settings.'
        }
      >
        <input readOnly className="field" value={shortcutLabel(settings.quickAskShortcut)} />
      </Field>
    </>
  );
}
