export interface Line {
  text: string;
  /** Inside a code fence, where nothing is a marker. */
  isCode: boolean;
}

/** A fence that is never closed, as in a reply that was stopped, does not swallow the turns after it. */
export function linesOf(whole: string): Line[] {
  const lines = whole.split(/\r\n?|\n/).map((text) => ({ text, isCode: false }));
  let open: { fence: string; at: number } | undefined;
  lines.forEach(({ text }, at) => {
    const [, fence, info] = /^ {0,3}(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/.exec(text) ?? [];
    if (!fence) return;
    if (!open || (info?.trim() && fence === open.fence)) open = { fence, at };
    else if (!info?.trim() && fence.startsWith(open.fence)) {
      for (const line of lines.slice(open.at, at + 1)) line.isCode = true;
      open = undefined;
    }
  });
  return lines;
}

/** Without blank lines around it, but with its first line's indentation. */
export const textFrom = (lines: Line[]): string =>
  lines
    .map(({ text }) => text)
    .join('\n')
    .replace(/^\s*\n/, '')
    .trimEnd();
