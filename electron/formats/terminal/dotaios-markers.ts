/** The line that opens a message: `**user · 09:15**`, or `**user**` when its time is unknown. */
const MARKER = String.raw`\*\*(user|assistant|system|tool)(?: · (\d\d:\d\d))?\*\*`;

export const MARKER_LINE = new RegExp(`^${MARKER}[ \\t]*$`, 'i');
const LOOKALIKE = new RegExp(`^ *${MARKER}[ \\t]*$`, 'gim');
const INDENTED = new RegExp(`^ (?= *${MARKER}[ \\t]*$)`, 'gim');

/** DotAIOS has no escape for a marker in a message's text. One more space keeps it text, and looks the same. */
export function shieldMarkers(text: string): string {
  return text.replace(LOOKALIKE, ' $&');
}

export function unshieldMarkers(text: string): string {
  return text.replace(INDENTED, '');
}
