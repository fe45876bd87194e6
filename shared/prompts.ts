/** Anything longer is a pasted document, which would make the history slow and is in its chat anyway. */
const LONGEST_RECORDED = 20_000;

export function isRecordable(text: string): boolean {
  return text.length <= LONGEST_RECORDED && text.trim() !== '';
}
