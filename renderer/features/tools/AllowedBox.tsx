import { union, without } from 'es-toolkit';
import type { ReactElement } from 'react';
import { saveSettings, useSettings } from '../../state/settings';
import { Checkbox } from '../../ui/Checkbox';

/** Whether a tool runs without asking. */
export function AllowedBox({
  toolKey,
  ...box
}: {
  toolKey: string;
  label: string;
  hint?: string;
}): ReactElement | null {
  const { settings } = useSettings();
  if (!settings) return null;
  const allowed = settings.allowedTools;
  return (
    <Checkbox
      {...box}
      checked={allowed.includes(toolKey)}
      onChange={(isOn) =>
        saveSettings({ allowedTools: isOn ? union(allowed, [toolKey]) : without(allowed, toolKey) })
      }
    />
  );
}
