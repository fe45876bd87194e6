import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react';
import { globalAccelerator } from '#shared/accelerator';
import { DEFAULT_QUICK_ASK_SHORTCUT } from '#shared/settings';
import { call } from '../../state/api';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/Form';
import { isKey, isMac, shortcutLabel } from '../../ui/keys';

const MODIFIER_KEYS = ['Control', 'Shift', 'Alt', 'Meta'];

const choose = (quickAskShortcut: string): Promise<void> => call('settings.set', { quickAskShortcut });

export function ShortcutRecorder({ shortcut }: { shortcut: string }): ReactElement {
  const [recording, setRecording] = useState<'waiting' | 'refused'>();
  const [isRegistered, setRegistered] = useState(true);
  const isRecording = recording !== undefined;

  // biome-ignore lint/correctness/useExhaustiveDependencies: each new shortcut is registered anew.
  useEffect(() => {
    if (!isRecording) return void call('quickAsk.isRegistered').then(setRegistered);
    // Otherwise pressing the present shortcut would open quick-ask instead of reaching this field.
    void call('quickAsk.suspendShortcut', true);
    return () => void call('quickAsk.suspendShortcut', false);
  }, [isRecording, shortcut]);

  async function record(event: KeyboardEvent): Promise<void> {
    if (!isRecording) {
      if (isKey(event, 'Enter') || isKey(event, ' ')) setRecording('waiting');
      return;
    }
    if (event.key === 'Tab' || MODIFIER_KEYS.includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (isKey(event, 'Escape')) return setRecording(undefined);
    const accelerator = globalAccelerator(event, isMac);
    if (accelerator) await choose(accelerator);
    setRecording(accelerator ? undefined : 'refused');
  }

  function hint(): string {
    if (recording === 'refused')
      return 'Other programs need that key. Add Ctrl, Alt or Shift to it, or try another.';
    if (isRecording) return 'Esc keeps the present shortcut.';
    if (!shortcut || isRegistered)
      return 'Opens a small window from any app. Click it, or press Enter, to change it.';
    return 'This shortcut could not be registered: another program has it, or the desktop forbids it, as Wayland does. Try another, or bind a key to “backscroll --quick-ask” in your desktop’s settings.';
  }

  return (
    <div className="flex flex-col gap-1.5">
      <Field label="Quick-ask shortcut" hint={<span aria-live="polite">{hint()}</span>}>
        <input
          readOnly
          className="field cursor-pointer"
          placeholder={isRecording ? 'Press the new shortcut…' : 'None'}
          value={isRecording ? '' : shortcutLabel(shortcut)}
          onClick={() => setRecording('waiting')}
          onBlur={() => setRecording(undefined)}
          onKeyDown={record}
        />
      </Field>
      <div className="flex gap-3 text-xs">
        {shortcut !== DEFAULT_QUICK_ASK_SHORTCUT && (
          <Button look="link" onClick={() => choose(DEFAULT_QUICK_ASK_SHORTCUT)}>
            Use {shortcutLabel(DEFAULT_QUICK_ASK_SHORTCUT)}
          </Button>
        )}
        {shortcut && (
          <Button look="link" onClick={() => choose('')}>
            Use no shortcut
          </Button>
        )}
      </div>
    </div>
  );
}
