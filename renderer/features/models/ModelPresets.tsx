import { type ReactElement, useState } from 'react';
import type { Settings } from '#shared/settings';
import { call } from '../../state/api';
import { useSettings } from '../../state/settings';
import { Button } from '../../ui/Button';
import { isKey } from '../../ui/keys';
import { notify } from '../../ui/Toasts';

const currentPresets = (): Settings['presets'] => useSettings.getState().settings?.presets ?? [];
const store = (presets: Settings['presets']): Promise<void> => call('settings.set', { presets });

/** Saved system prompts: use one, keep the current text as one, or delete one. */
export function ModelPresets({ text, onUse }: { text: string; onUse(text: string): void }): ReactElement {
  const presets = useSettings(({ settings }) => settings?.presets) ?? [];
  const [name, setName] = useState<string>();
  const inUse = presets.find((preset) => preset.text === text.trim());

  if (name !== undefined) {
    const others = presets.filter((preset) => preset.name !== name.trim());
    const keep = async (): Promise<void> => {
      if (!name.trim()) return;
      await store([...others, { name: name.trim(), text: text.trim() }]);
      setName(undefined);
    };
    return (
      <div className="flex gap-2">
        <input
          // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that had the focus.
          autoFocus
          aria-label="Preset name"
          placeholder="Preset name"
          className="field"
          value={name}
          onChange={(event) => setName(event.target.value)}
          onKeyDown={(event) => {
            if (!isKey(event, 'Enter')) return;
            event.preventDefault();
            void keep();
          }}
        />
        <Button disabled={!name.trim()} onClick={keep}>
          {others.length < presets.length ? 'Replace' : 'Add'}
        </Button>
        <Button onClick={() => setName(undefined)}>Back</Button>
      </div>
    );
  }

  async function remove(preset: Settings['presets'][number]): Promise<void> {
    await store(presets.filter((each) => each !== preset));
    notify(`Deleted the preset “${preset.name}”.`, { undo: () => store([...currentPresets(), preset]) });
  }

  return (
    <div className="flex gap-2">
      <select
        aria-label="Preset"
        className="field h-8.5 disabled:opacity-50"
        disabled={presets.length === 0}
        value={inUse?.name ?? ''}
        onChange={(event) => onUse(presets.find((preset) => preset.name === event.target.value)?.text ?? '')}
      >
        <option value="">{presets.length > 0 ? 'No preset' : 'No presets yet'}</option>
        {presets.map((preset) => (
          <option key={preset.name} value={preset.name}>
            {preset.name}
          </option>
        ))}
      </select>
      {inUse ? (
        <Button onClick={() => remove(inUse)}>Delete preset</Button>
      ) : (
        <Button disabled={!text.trim()} onClick={() => setName('')}>
          Keep as a preset
        </Button>
      )}
    </div>
  );
}
