import type { ReactElement } from 'react';
import { call } from '../../state/api';
import { saveSettings, useSettings } from '../../state/settings';
import { useAnswer } from '../../state/use-answer';
import { Checkbox, Field } from '../../ui/Form';
import { isKey, shortcutLabel } from '../../ui/keys';

export function ComposerSettings(): ReactElement | null {
  const { settings } = useSettings();
  const history = useAnswer('prompts.about', undefined);
  if (!settings || !history) return null;
  const size = history.size ?? settings.promptHistorySize;

  // Not while typing: on the way from 500 to 1000 the field says 1, which would erase the rest.
  function saveSize(input: HTMLInputElement): void {
    if (input.validity.valid) void call('settings.set', { promptHistorySize: input.valueAsNumber });
    else input.value = String(size);
  }

  return (
    <>
      <Field label="Enter key">
        <select
          className="field"
          value={String(settings.enterSends)}
          onChange={(event) => saveSettings({ enterSends: event.target.value === 'true' })}
        >
          <option value="true">Sends; Shift Enter makes a new line</option>
          <option value="false">Makes a new line; {shortcutLabel('CmdOrCtrl+Enter')} sends</option>
        </select>
      </Field>
      <Field
        label="Prompts to remember"
        hint={
          <span className="wrap-anywhere select-text">
            {history.size === undefined
              ? '0 records nothing and clears the history.'
              : 'Set by BACKSCROLL_MAX_HISTORY.'}{' '}
            They are kept in {history.path}
          </span>
        }
      >
        <input
          type="number"
          required
          min={0}
          max={100_000}
          disabled={history.size !== undefined}
          className="field max-w-32 disabled:opacity-60"
          defaultValue={size}
          onBlur={({ target }) => saveSize(target)}
          onKeyDown={(event) => isKey(event, 'Enter') && saveSize(event.currentTarget)}
        />
      </Field>
      <Checkbox
        label="Suggest earlier prompts"
        hint="They appear in grey as you type, and the right arrow accepts one."
        checked={settings.suggestsPrompts}
        onChange={(suggestsPrompts) => saveSettings({ suggestsPrompts })}
      />
    </>
  );
}
