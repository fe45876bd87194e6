import { expect, test } from 'vitest';
import { globalAccelerator } from './accelerator';

test.each([
  ['ctrl shift', ' ', 'Space', false, 'CommandOrControl+Shift+Space'],
  ['meta ctrl', 'j', 'KeyJ', true, 'CommandOrControl+Ctrl+J'],
  ['meta', 'j', 'KeyJ', false, 'Super+J'],
  ['alt', '∆', 'KeyJ', true, 'Alt+J'],
  ['ctrl alt', 'a', 'KeyQ', false, 'CommandOrControl+Alt+A'],
  ['ctrl shift', '+', 'Equal', false, 'CommandOrControl+Shift+='],
  ['', 'F9', 'F9', false, 'F9'],
  ['', 'f', 'KeyF', false, undefined],
  ['shift', 'J', 'KeyJ', false, undefined],
  ['ctrl', 'c', 'KeyC', false, undefined],
  ['ctrl', 'Control', 'ControlLeft', false, undefined],
])('%s with %s', (held, key, code, isMac, expected) => {
  const [ctrlKey, altKey, shiftKey, metaKey] = ['ctrl', 'alt', 'shift', 'meta'].map((name) =>
    held.includes(name),
  );
  expect(globalAccelerator({ key, code, ctrlKey, altKey, shiftKey, metaKey }, isMac)).toBe(expected);
});
