interface KeyPress {
  key: string;
  code: string;
  ctrlKey: boolean;
  altKey: boolean;
  shiftKey: boolean;
  metaKey: boolean;
}

const PUNCTUATION: Record<string, string> = {
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
};

/**
 * A key press as a system-wide shortcut, in Electron's notation. Undefined for one that is incomplete, or
 * that would take ordinary typing, or copy and paste, away from every other program.
 */
export function globalAccelerator(press: KeyPress, isMac: boolean): string | undefined {
  const key = keyName(press);
  const modifiers = [
    (isMac ? press.metaKey : press.ctrlKey) && 'CommandOrControl',
    isMac ? press.ctrlKey && 'Ctrl' : press.metaKey && 'Super',
    press.altKey && 'Alt',
    press.shiftKey && 'Shift',
  ].filter((each) => each !== false);
  if (!key) return undefined;
  const accelerator = [...modifiers, key].join('+');
  return /^((Shift\+)?(?!F\d)[^+]+|CommandOrControl\+[ACVXZ])$/.test(accelerator) ? undefined : accelerator;
}

/** A letter is what the layout says, as on AZERTY. Anything else goes by its place, which Shift and Option leave alone. */
function keyName({ key, code }: KeyPress): string | undefined {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const named = /^(?:(?:Key|Digit|Arrow)(\w+)|(F\d+|Space|Enter|Home|End|PageUp|PageDown|Insert))$/.exec(
    code,
  );
  return named?.[1] ?? named?.[2] ?? PUNCTUATION[code];
}
