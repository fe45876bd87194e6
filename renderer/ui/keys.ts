import type { KeyboardEvent as ReactKeyboardEvent } from 'react';

export const isMac = navigator.userAgent.includes('Macintosh');

/**
 * Whether a key press is the given combination, such as `Enter` or `CmdOrCtrl+K`. Never while an input
 * method is composing, when Enter and Escape belong to it.
 */
export function isKey(pressed: KeyboardEvent | ReactKeyboardEvent, accelerator: string): boolean {
  const event = 'nativeEvent' in pressed ? pressed.nativeEvent : pressed;
  if (event.isComposing || event.keyCode === 229) return false;
  const parts = accelerator.split('+');
  const key = parts.pop()?.toLowerCase();
  const wantsCommand = parts.includes('CmdOrCtrl');
  // On a Cyrillic or Greek layout, Ctrl+K is found by where K would be.
  const typed = /^\P{ASCII}$/u.test(event.key) ? event.code.replace(/^Key/, '') : event.key;
  return (
    typed.toLowerCase() === key &&
    event.metaKey === (isMac && wantsCommand) &&
    event.ctrlKey === (parts.includes('Ctrl') || (!isMac && wantsCommand)) &&
    event.shiftKey === parts.includes('Shift') &&
    event.altKey === parts.includes('Alt')
  );
}

const PAGE = 12;
const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE, End: Infinity, Home: -Infinity };

/** How many rows a key moves by, with or without Shift. */
export function stepThroughList(event: ReactKeyboardEvent): number | undefined {
  return Object.entries(STEPS).find(([key]) => isKey(event, key) || isKey(event, `Shift+${key}`))?.[1];
}

export function shortcutLabel(accelerator: string): string {
  return accelerator.replace(/CmdOrCtrl|CommandOrControl/, isMac ? '⌘' : 'Ctrl').replaceAll('+', ' ');
}
